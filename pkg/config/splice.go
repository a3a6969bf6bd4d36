package config

import (
	"encoding/json"
	"iter"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"
)

// The allowlist is edited as text, because a round trip through the YAML library loses blank lines and line endings.

// maxDrafts bounds the search for the bracket that ends an entry.
const maxDrafts = 64

// repoList is the value of the file's one key, or nil.
func (d *document) repoList() *yaml.Node {
	if d.root == nil || len(d.root.Content) < 2 {
		return nil
	}
	return d.root.Content[1]
}

func isFlow(node *yaml.Node) bool { return node != nil && node.Style&yaml.FlowStyle != 0 }

// offset is where a node starts in the text.
func (d *document) offset(node *yaml.Node) int {
	return len(strings.Join(d.lines[:min(node.Line, len(d.lines))], "")) - len(d.textAt(node))
}

// closers yields the offsets of a closing bracket from an offset on.
func (d *document) closers(bracket byte, from int) []int {
	var found []int
	for i := from; i < len(d.source.Text); i++ {
		if d.source.Text[i] == bracket {
			found = append(found, i)
		}
	}
	return found
}

func (d *document) withEntry(repo Repo) iter.Seq[string] {
	var entry yaml.Node
	_ = entry.Encode(repo) // a Repo always encodes
	if list := d.repoList(); isFlow(d.root) || isFlow(list) && len(list.Content) > 0 {
		return d.withFlowEntry(d.source.WithNewlines("\n  " + asJSON(&entry) + "\n "))
	}
	return slices.Values([]string{d.withBlockEntry(&entry)})
}

func asJSON(entry *yaml.Node) string {
	var pairs []string
	for pair := range slices.Chunk(entry.Content, 2) {
		var value any
		_ = pair[1].Decode(&value)
		var text strings.Builder
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		_ = encoder.Encode(value) // strings, numbers and lists of them always encode
		pairs = append(pairs, `"`+pair[0].Value+`": `+strings.TrimSpace(text.String()))
	}
	return "{" + strings.Join(pairs, ", ") + "}"
}

func (d *document) withFlowEntry(entry string) iter.Seq[string] {
	text, list := d.source.Text, d.repoList()
	return func(yield func(string) bool) {
		switch {
		case list == nil:
			at := d.offset(d.root) + 1
			yield(text[:at] + `"repos": [` + entry + "]" + text[at:])
		case list.Kind == yaml.ScalarNode:
			at := d.offset(list)
			yield(text[:at] + "[" + entry + "]" + strings.TrimPrefix(text[at:], list.Value))
		default:
			closers := d.closers(']', d.offset(list))
			for _, at := range slices.Backward(closers[max(0, len(closers)-maxDrafts):]) {
				before := text[:at]
				trimmed := strings.TrimRight(before, " \t\r\n")
				if strings.HasSuffix(trimmed, "}") && !yield(trimmed+","+entry+text[at:]) ||
					!yield(before+entry+text[at:]) || !yield(before+","+entry+text[at:]) {
					return
				}
			}
		}
	}
}

func (d *document) withBlockEntry(entry *yaml.Node) string {
	lines, list := slices.Clone(d.lines), d.repoList()
	at, indent, added := len(lines), "  ", ""
	switch {
	case list == nil:
		added = "repos:\n"
	case len(list.Content) == 0:
		at = d.root.Content[0].Line
		if written := d.textAt(list); list.Line <= len(lines) {
			rest := strings.TrimPrefix(written, list.Value)
			if isFlow(list) {
				_, rest, _ = strings.Cut(written, "]")
			}
			lines[list.Line-1] = strings.TrimRight(strings.TrimSuffix(lines[list.Line-1], written), " ") + rest
		}
		indent += strings.Repeat(" ", d.root.Column-1)
	default:
		_, at = d.entryLines(len(list.Content) - 1)
		indent = strings.Repeat(" ", list.Column-1)
	}
	block, _ := yaml.Marshal(entry)
	added += indent + "- " + strings.ReplaceAll(strings.TrimRight(string(block), "\n"), "\n", "\n"+indent+"  ") + "\n"
	if at > 0 && !strings.ContainsAny(lines[at-1], "\r\n") {
		added = "\n" + added
	}
	return strings.Join(slices.Insert(lines, at, d.source.WithNewlines(added)), "")
}

// entryLines is the range of d.lines that an entry of a block list takes, without the comments around it.
func (d *document) entryLines(i int) (start, end int) {
	list := d.repoList()
	dashLine := func(item *yaml.Node) int {
		line := min(item.Line, len(d.lines)) - 1
		for line > 0 && !strings.HasPrefix(strings.TrimSpace(d.lines[line]), "-") {
			line--
		}
		return line
	}
	start, end = dashLine(list.Content[i]), len(d.lines)
	if i+1 < len(list.Content) {
		end = dashLine(list.Content[i+1])
	}
	for ; end > start+1; end-- {
		line := strings.TrimSpace(d.lines[end-1])
		if line != "" && line != "..." && line != "---" && line[0] != '#' {
			break
		}
	}
	return start, end
}

func (d *document) withoutEntry(i int) iter.Seq[string] {
	text, list := d.source.Text, d.repoList()
	return func(yield func(string) bool) {
		if list.Kind != yaml.SequenceNode || i >= len(list.Content) {
			return
		}
		if !isFlow(list) {
			start, end := d.entryLines(i)
			yield(strings.Join(slices.Concat(d.lines[:start], d.lines[end:]), ""))
			return
		}
		start := d.offset(list.Content[i])
		closers := d.closers('}', start)
		for _, end := range closers[:min(len(closers), maxDrafts)] {
			before, after := strings.TrimRight(text[:start], " \t\r\n"), text[end+1:]
			if rest, found := strings.CutPrefix(strings.TrimLeft(after, " \t\r\n"), ","); found {
				after = rest
			} else {
				before = strings.TrimSuffix(before, ",")
			}
			if !yield(before + after) {
				return
			}
		}
	}
}
