// Package inbox reads ideas from the user's Markdown file, adds to it, and moves planned ideas to the archive.
// The user may have the file open in an editor throughout.
package inbox

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"pawl/pkg/internal/textfile"
)

// Inbox is the file of ideas.
type Inbox struct {
	Path  string
	Repos []string // the names that a prefix or heading may pick
}

// Idea is one thing that the user asked for.
type Idea struct {
	Text    string   // without comments or the repo prefix; lines end in \n
	Repo    string   // one of Inbox.Repos, or empty
	Context []string // the other headings above it, outermost first
	Line    int
	Key     string // a hash of the text and headings; the same wherever the idea stands and however the file is saved
	Source  string // as typed, which is what the archive keeps

	start, end int // where Source is in the file's text
}

// Read returns the ideas in order. A missing file has none.
func (in Inbox) Read() ([]Idea, error) {
	file, err := textfile.Read(in.Path)
	if err != nil {
		return nil, in.explain(err)
	}
	ideas, err := Parse(file.Text, in.Repos)
	return ideas, in.explain(err)
}

func (in Inbox) explain(err error) error {
	if err == nil {
		return nil
	}
	if _, ok := errors.AsType[*textfile.EncodingError](err); ok {
		return fmt.Errorf("%s: %w; save the file as UTF-8", in.Path, err)
	}
	if errors.Is(err, textfile.ErrTooLarge) {
		return fmt.Errorf("%s: %w; move some ideas to another file", in.Path, err)
	}
	return fmt.Errorf("%s: %w", in.Path, err)
}

// locked keeps Pawl's own writers apart. Editors do not take this lock.
func (in Inbox) locked(change func() error) error {
	dir, name := filepath.Split(in.Path)
	if err := os.MkdirAll(filepath.Clean(dir), 0o700); err != nil {
		return in.explain(err)
	}
	lock := flock.New(filepath.Join(dir, "."+name+".lock"))
	if err := lock.Lock(); err != nil {
		return in.explain(err)
	}
	defer lock.Close()
	return in.explain(change())
}
