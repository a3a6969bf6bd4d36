// Package layers checks the imports against the table of layers in DECISIONS.md.
package layers

import (
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"regexp"
	"strings"
	"testing"
)

// depths reads the table: each package's row, counted from the top.
func depths(t *testing.T) map[string]int {
	text, err := os.ReadFile("../../../DECISIONS.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(text), "## Layers")
	section, _, _ = strings.Cut(section, "\n## ")
	depth := map[string]int{}
	for i, row := range strings.Split(section, "\n") {
		if cells := strings.Split(row, "|"); len(cells) > 3 {
			for _, name := range regexp.MustCompile("`(\\w+)`").FindAllStringSubmatch(cells[2], -1) {
				depth[name[1]] = i
			}
		}
	}
	return depth
}

func TestImportsPointDown(t *testing.T) {
	depth, source := depths(t), os.DirFS("../..")
	owners := map[string]string{"database/sql": "ledger", "github.com/go-cmd/cmd": "proc"}
	err := fs.WalkDir(source, ".", func(path string, _ fs.DirEntry, err error) error {
		name, _, _ := strings.Cut(path, "/")
		if err != nil || name == "internal" || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "testdata") {
			return err
		}
		text, _ := fs.ReadFile(source, path)
		file, err := parser.ParseFile(token.NewFileSet(), path, text, parser.ImportsOnly)
		if err != nil {
			return err
		}
		if depth[name] == 0 {
			t.Errorf("%s is in no layer", name)
		}
		if name != "proc" && strings.Contains(string(text), "exec.Command") {
			t.Errorf("%s starts a process", path)
		}
		for _, spec := range file.Imports {
			imported := strings.Trim(spec.Path.Value, `"`)
			other, _, _ := strings.Cut(strings.TrimPrefix(imported, "pawl/pkg/"), "/")
			upward := strings.HasPrefix(imported, "pawl/pkg/") && other != "internal" && depth[other] < depth[name]
			if owner := owners[imported]; upward || owner != "" && owner != name {
				t.Errorf("%s imports %s", path, imported)
			}
		}
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
