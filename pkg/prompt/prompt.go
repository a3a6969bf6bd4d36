// Package prompt fills in the templates of prompts/. Each type here is the data of the template that it names.
package prompt

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"text/template"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawl/pkg/config"
	"pawl/pkg/plain"
	"pawl/prompts"
)

// Data is what one template is filled with.
type Data interface{ template() string }

// Set is the templates of one home.
type Set struct {
	dir       string
	templates *template.Template
}

// Load reads the built-in templates and a home's overrides. A fault in an override is a *config.Error.
func Load(dir string) (*Set, error) {
	functions := template.FuncMap{"fence": plain.Fence, "clip": plain.Clip, "join": strings.Join}
	builtIn, err := template.New("").Funcs(functions).ParseFS(prompts.Files, "*.md")
	if err != nil {
		return nil, err
	}
	set := &Set{dir: dir, templates: builtIn}
	overrides, _ := fs.Glob(os.DirFS(dir), "*.md")
	for _, name := range overrides {
		if err := set.override(name); err != nil {
			return nil, set.fault(name, err)
		}
	}
	// Trying each now finds a misspelt field before any work is paid for.
	for _, sample := range samples() {
		if _, err := set.Render(sample); err != nil {
			return nil, err
		}
	}
	return set, nil
}

func (s *Set) override(name string) error {
	if s.templates.Lookup(name) == nil {
		names, _ := fs.Glob(prompts.Files, "*.md")
		return errors.New("no template has this name; they are " + strings.Join(names, ", "))
	}
	data, err := os.ReadFile(filepath.Join(s.dir, name))
	if err != nil {
		return err
	}
	if data, _, err = transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data); err != nil {
		return err
	}
	_, err = s.templates.New(name).Parse(strings.ReplaceAll(string(data), "\r\n", "\n"))
	return err
}

// Render fills in the template that belongs to the data.
func (s *Set) Render(data Data) (string, error) {
	var text strings.Builder
	if err := s.templates.ExecuteTemplate(&text, data.template(), data); err != nil {
		return "", s.fault(data.template(), err)
	}
	return text.String(), nil
}

func (s *Set) fault(name string, err error) error {
	return &config.Error{File: filepath.Join(s.dir, name), Problem: err.Error(), Mend: "mend the file, or delete it to use the built-in template"}
}
