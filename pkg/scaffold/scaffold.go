// Package scaffold writes the first files of a new project: the least that has a passing test and needs no download.
package scaffold

import (
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/txtar"
)

//go:embed *.txtar
var templates embed.FS

// Stacks lists the kinds of project.
var Stacks = []string{"go", "python", "node"}

// Check refuses a stack that is unknown, and a name that GitHub, a module or Windows would not take.
func Check(name, stack string) error {
	if !slices.Contains(Stacks, stack) {
		return fmt.Errorf("%q is not a stack; choose with --stack %s", stack, strings.Join(Stacks, "|"))
	}
	return CheckName(name)
}

// CheckName is Check for the name alone.
func CheckName(name string) error {
	valid := regexp.MustCompile(`^[A-Za-z0-9]([\w.-]{0,62}\w)?$`)
	reserved := regexp.MustCompile(`(?i)^(con|prn|aux|nul|com\d|lpt\d)(\.|$)|\.git$|\.\.`)
	if !valid.MatchString(name) || reserved.MatchString(name) {
		return fmt.Errorf("%q cannot name a project; use up to 64 English letters, digits, dashes, dots and underscores, as in my-app", name)
	}
	return nil
}

// Write fills an empty folder.
func Write(dir, name, stack string) error {
	template, err := templates.ReadFile(stack + ".txtar")
	if err != nil {
		return err
	}
	// Line endings are fixed here because a Windows checkout of Pawl may have converted the templates'.
	text := strings.NewReplacer("\r\n", "\n", "{{name}}", name, "{{module}}", strings.ToLower(name)).Replace(string(template))
	for _, file := range txtar.Parse([]byte(text)).Files {
		path := filepath.Join(dir, filepath.FromSlash(file.Name))
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o755), os.WriteFile(path, file.Data, 0o644)); err != nil {
			return err
		}
	}
	return nil
}
