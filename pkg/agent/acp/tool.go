package acp

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	sdk "github.com/coder/acp-go-sdk"

	"pawl/pkg/agent"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// toolCall is a tool call, or a change to one, which leaves out the fields that stay.
type toolCall struct {
	ToolCallID, Title, Status string
	Kind                      sdk.ToolKind
	RawInput, RawOutput       json.RawMessage
	Locations                 []struct{ Path string }
	Content                   []struct {
		Type, Path, OldText, NewText string
		Content                      struct{ Text string }
	}
}

func (c *toolCall) apply(change toolCall) {
	c.Title, c.Kind = cmp.Or(change.Title, c.Title), cmp.Or(change.Kind, c.Kind)
	if change.RawInput != nil {
		c.RawInput = change.RawInput
	}
	if change.Locations != nil {
		c.Locations = change.Locations
	}
	if change.Content != nil {
		c.Content = change.Content
	}
}

// said returns the text that came with the call.
func (c toolCall) said() string {
	var output struct{ Message string }
	agent.Decode(c.RawOutput, &output)
	texts := []string{output.Message}
	for _, part := range c.Content {
		texts = append(texts, part.Content.Text)
	}
	return plain.Paragraphs(texts...)
}

// describe words the call with all that the CLI told of it, and lists the paths that it touches.
func (c toolCall) describe() (call task.ToolCall, paths []string) {
	var input struct {
		Command, Diff, Path, FilePath, FileName string
		Files                                   []struct{ FilePath, MovePath string }
	}
	agent.Decode(c.RawInput, &input)
	paths = []string{input.Path, input.FilePath, input.FileName}
	for _, file := range input.Files {
		paths = append(paths, file.FilePath, file.MovePath)
	}
	for _, location := range c.Locations {
		paths = append(paths, location.Path)
	}
	var edits string
	for _, part := range c.Content {
		if part.Type == "diff" {
			paths, edits = append(paths, part.Path), edits+agent.ShowEdit(part.Path, part.OldText, part.NewText)
		}
	}
	paths = slices.Compact(slices.Sorted(slices.Values(slices.DeleteFunc(paths, func(path string) bool { return path == "" }))))
	files := cmp.Or(strings.Join(paths, ", "), c.Title)
	switch c.Kind {
	case sdk.ToolKindExecute:
		command := cmp.Or(input.Command, c.Title)
		return task.ToolCall{Kind: task.ToolCommand, Subject: command,
			Text: plain.Paragraphs(command, agent.ShowInput(c.RawInput, "command", "commands", "description"), c.said())}, paths
	case sdk.ToolKindEdit:
		return task.ToolCall{Kind: task.ToolEdit, Subject: files, Text: plain.Paragraphs(cmp.Or(input.Diff, edits, agent.ShowInput(c.RawInput), files))}, paths
	case sdk.ToolKindRead, sdk.ToolKindSearch:
		return task.ToolCall{Kind: task.ToolRead, Subject: files, Text: plain.Paragraphs(files, agent.ShowInput(c.RawInput))}, paths
	default:
		return task.ToolCall{Kind: task.ToolOther, Subject: cmp.Or(c.Title, "a tool"),
			Text: plain.Paragraphs(c.Title, strings.Join(paths, "\n"), agent.ShowInput(c.RawInput), edits, c.said())}, paths
	}
}
