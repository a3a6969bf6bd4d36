package agent

import (
	"bytes"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/diff"
)

// ShowEdit words a change to a file, or to a part of one, as a unified diff.
func ShowEdit(path, before, after string) string {
	_, text, _ := strings.Cut(string(diff.Diff(path, []byte(before), path, []byte(after))), "\n")
	return text
}

// ShowInput words a tool's input for a person, a field to a line, without those that are shown in another way.
func ShowInput(input json.RawMessage, except ...string) string {
	var fields map[string]json.RawMessage
	if json.Unmarshal(input, &fields) != nil {
		return string(input)
	}
	var text bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(fields)) {
		if slices.Contains(except, name) {
			continue
		}
		value := string(fields[name])
		_ = json.Unmarshal(fields[name], &value) // anything but a string stays JSON
		text.WriteString(name + ": " + value + "\n")
	}
	return text.String()
}

// shortPaths lists paths without the workspace's own, which means nothing to a person.
func shortPaths(dir string, paths []string) string {
	var short []string
	for _, path := range paths {
		short = append(short, strings.TrimPrefix(path, dir+string(filepath.Separator)))
	}
	slices.Sort(short)
	return strings.Join(slices.Compact(short), ", ")
}
