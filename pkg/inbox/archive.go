package inbox

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"pawl/pkg/internal/textfile"
)

// Archive writes an idea to archiveFile, then cuts it from the inbox as that now stands.
// An idea that was edited or removed since it was read is not cut. After a crash, call it again.
func (in Inbox) Archive(idea Idea, archiveFile string) error {
	return in.locked(func() error {
		if err := record(archiveFile, idea); err != nil {
			return err
		}
		return rewrite(in.Path, func(data []byte) ([]byte, error) {
			file, err := textfile.Decode(data)
			if err != nil {
				return nil, err
			}
			ideas, err := Parse(file.Text, in.Repos)
			i := slices.IndexFunc(ideas, func(other Idea) bool { return other.Key == idea.Key })
			if err != nil || i < 0 {
				return data, err
			}
			// The same idea may have gained a comment meanwhile, and that is cut with it.
			if err := record(archiveFile, ideas[i]); err != nil {
				return nil, err
			}
			text, err := in.without(file, ideas, i)
			return file.Encode(text), err
		})
	})
}

// without cuts one idea, and makes sure that every other still reads as it did.
func (in Inbox) without(file textfile.File, ideas []Idea, i int) (string, error) {
	before, after := file.Text[:ideas[i].start], file.Text[ideas[i].end:]
	if before != "" && !strings.HasSuffix(before, "\n") && !strings.HasSuffix(before, "\r") {
		before += file.WithNewlines("\n")
	}
	closedUp := after
	if separator(before) == "" {
		closedUp = after[strings.LastIndexAny(after[:len(after)-len(strings.TrimLeft(after, " \t\r\n"))], "\r\n")+1:]
	}
	others := slices.Delete(slices.Clone(ideas), i, i+1)
	for _, rest := range []string{closedUp, file.WithNewlines("\n") + after, file.WithNewlines("\n***\n") + after} {
		left, err := Parse(before+rest, in.Repos)
		if err == nil && slices.EqualFunc(left, others, func(a, b Idea) bool { return a.Key == b.Key }) {
			return before + rest, nil
		}
	}
	return "", fmt.Errorf("line %d: this idea is planned, but cutting it would change the next; delete it yourself", ideas[i].Line)
}

// record appends an idea to the archive once. Its marker comes last, so that half an entry does not count.
func record(path string, idea Idea) error {
	source := tidy(idea.Source)
	if source == "" {
		source = idea.Text
	}
	marker := fmt.Sprintf("<!-- planned %s -->", hash(idea.Key+source))
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	file, err := textfile.Decode(data)
	if err != nil {
		file, _ = textfile.Decode(nil) // a damaged archive must not hold up the inbox
		file.Text = string(bytes.ToValidUTF8(data, nil))
	}
	if strings.Contains(file.Text, marker) {
		return nil
	}
	if place := strings.Trim(idea.Repo+" / "+strings.Join(idea.Context, " / "), " /"); place != "" {
		source = "## " + place + "\n\n" + source
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := appendTo(path, file, file.WithNewlines(separator(file.Text)+source+"\n\n"+marker+"\n")); err != nil {
		return err
	}
	if dir, err := os.Open(filepath.Dir(path)); err == nil {
		_ = dir.Sync() // makes a new file's name durable; Windows has no such call
		_ = dir.Close()
	}
	return nil
}
