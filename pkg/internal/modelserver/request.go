package modelserver

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// body is the union of the four APIs' requests.
type body struct {
	Model                     string
	Stream                    bool
	Tools                     []tool
	Messages, Input, Contents []item
}

type tool struct {
	Name                        string
	Function                    struct{ Name string }
	FunctionDeclarations, Tools []tool
}

// item is a message or a part of one.
type item struct {
	Role, Type, Text       string
	Content, Parts, Output content
	Tools                  []tool
	FunctionResponse       *struct{ Response json.RawMessage }
}

// content is a list of items, for which the APIs also take a bare string.
type content []item

func (c *content) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) == nil {
		*c = content{{Text: text}}
		return nil
	}
	return json.Unmarshal(data, (*[]item)(c))
}

func (c content) text() string {
	var text strings.Builder
	for _, part := range c {
		text.WriteString(part.Text)
	}
	return text.String()
}

func (b body) neutral() Request {
	request := Request{Model: b.Model, Tools: toolNames(b.Tools)}
	var prompt []string
	for _, message := range slices.Concat(b.Messages, b.Input, b.Contents) {
		request.Tools = append(request.Tools, toolNames(message.Tools)...)
		parts := slices.Concat(message.Content, message.Parts, message.Output)
		if message.Role == "tool" || strings.HasSuffix(message.Type, "_call_output") {
			request.Results = append(request.Results, parts.text())
			continue
		}
		for _, part := range parts {
			switch {
			case part.Type == "tool_result":
				request.Results = append(request.Results, part.Content.text())
			case part.FunctionResponse != nil:
				request.Results = append(request.Results, string(part.FunctionResponse.Response))
			case message.Role == "user":
				prompt = append(prompt, part.Text)
			}
		}
	}
	request.Prompt = strings.Join(prompt, "\n")
	return request
}

func toolNames(tools []tool) []string {
	var names []string
	for _, t := range tools {
		if name := cmp.Or(t.Name, t.Function.Name); name != "" {
			names = append(names, name)
		}
		names = append(names, toolNames(slices.Concat(t.FunctionDeclarations, t.Tools))...)
	}
	return names
}
