package inbox

import (
	"errors"
	"os"
	"strings"
	"unicode/utf8"

	"pawl/pkg/internal/textfile"
)

// Append adds text as exactly one idea, in the file's own encoding and line endings, and returns it as Read will.
func (in Inbox) Append(text string) (added Idea, err error) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		return added, errors.New("the idea is not UTF-8 text; type it again, or write it in the inbox")
	}
	text = tidy(text)
	err = in.locked(func() error {
		file, err := textfile.Read(in.Path)
		if err != nil {
			return err
		}
		before, err := scan(file.Text, in.Repos)
		if err != nil {
			return err
		}
		_, want := before.cutRepo(text)
		if want == "" {
			return errors.New("the idea is empty; say what you want built")
		}
		for _, form := range []string{text, fenced(text)} {
			addition := file.WithNewlines(separator(file.Text) + before.freshHeading() + form + "\n")
			if len(file.Encode(file.Text+addition)) > textfile.MaxSize {
				return textfile.ErrTooLarge
			}
			after, err := Parse(file.Text+addition, in.Repos)
			if err == nil && len(after) == len(before.ideas)+1 && after[len(after)-1].Text == want {
				added = after[len(after)-1]
				return appendTo(in.Path, file, addition)
			}
		}
		return errors.New("the end of the file would swallow a new idea; close what is left open there")
	})
	return added, err
}

// freshHeading keeps a new idea from falling under the file's last repo or topic.
func (r *reader) freshHeading() string {
	if len(r.headings) == 0 || len(r.headings) == 1 && r.headings[0].level == 1 && r.repoNamed(strings.Trim(r.headings[0].title, "*`: ")) == "" {
		return ""
	}
	return "# Ideas\n\n"
}

func fenced(text string) string {
	longest, run := 2, 0
	for _, c := range text {
		if run++; c != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	return fence + literalFence + "\n" + text + "\n" + fence
}

// separator is what text needs to end in a blank line.
func separator(text string) string {
	switch end := textfile.Normalize(text[max(0, len(text)-4):]); {
	case end == "" || strings.HasSuffix(end, "\n\n"):
		return ""
	case strings.HasSuffix(end, "\n"):
		return "\n"
	}
	return "\n\n"
}

// appendTo writes text at the end of a file, durably.
func appendTo(path string, like textfile.File, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.Write(like.Encode(text)[len(like.Encode("")):]) // the file has its byte order mark already
	return errors.Join(err, f.Sync(), f.Close())
}
