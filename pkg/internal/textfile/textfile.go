// Package textfile reads files that people edit, and turns edited text back into the same kind of bytes.
package textfile

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxSize is the most bytes that a file may have.
const MaxSize = 1 << 20

// ErrTooLarge is returned for a file past MaxSize.
var ErrTooLarge = errors.New("the file is larger than the limit of 1 MiB")

// EncodingError says where a file stops being text.
type EncodingError struct{ Line int }

func (e *EncodingError) Error() string { return fmt.Sprintf("line %d is not UTF-8 text", e.Line) }

// File is decoded text, with its line endings as they were.
type File struct {
	Text     string
	encoding encoding.Encoding
}

// ReadBytes returns a file's content. A missing file is empty.
func ReadBytes(path string) ([]byte, error) {
	f, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, MaxSize+1))
	if len(data) > MaxSize {
		return nil, ErrTooLarge
	}
	return data, err
}

// Read decodes the file at path. A missing file is empty.
func Read(path string) (File, error) {
	data, err := ReadBytes(path)
	if err != nil {
		return File{}, err
	}
	return Decode(data)
}

// Decode reads UTF-8, or UTF-16 with a byte order mark. It refuses what Encode could not give back exactly.
func Decode(data []byte) (File, error) {
	text, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return File{}, err
	}
	f := File{Text: string(text), encoding: marked(data)}
	if utf8.Valid(text) && bytes.IndexByte(text, 0) < 0 && bytes.Equal(f.Encode(f.Text), data) {
		return f, nil
	}
	bad := max(0, strings.IndexAny(f.Text, "\x00\uFFFD"))
	return File{}, &EncodingError{Line: 1 + strings.Count(f.Text[:bad], "\n")}
}

// marked is the encoding that writes the same byte order mark as data has.
func marked(data []byte) encoding.Encoding {
	switch {
	case bytes.HasPrefix(data, []byte("\xef\xbb\xbf")):
		return unicode.UTF8BOM
	case bytes.HasPrefix(data, []byte("\xff\xfe")):
		return unicode.UTF16(unicode.LittleEndian, unicode.UseBOM)
	case bytes.HasPrefix(data, []byte("\xfe\xff")):
		return unicode.UTF16(unicode.BigEndian, unicode.UseBOM)
	}
	return unicode.UTF8
}

// Encode returns the bytes of a file like this one that holds text.
func (f File) Encode(text string) []byte {
	data, _ := f.encoding.NewEncoder().Bytes([]byte(text)) // Unicode encoders replace bad input and never fail
	return data
}

// WithNewlines gives text, whose lines end in \n, the line ending of this file's first line.
func (f File) WithNewlines(text string) string {
	switch i := strings.IndexAny(f.Text, "\r\n"); {
	case i < 0 || f.Text[i] == '\n':
		return text
	case strings.HasPrefix(f.Text[i:], "\r\n"):
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return strings.ReplaceAll(text, "\n", "\r")
}

// Normalize ends every line with \n.
func Normalize(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "\r\n", "\n"), "\r", "\n")
}

// Lines splits text after each \n, \r\n or \r.
func Lines(text string) []string {
	var lines []string
	for text != "" {
		end := strings.IndexAny(text, "\r\n") + 1
		if end == 0 {
			end = len(text)
		} else if strings.HasPrefix(text[end-1:], "\r\n") {
			end++
		}
		lines, text = append(lines, text[:end]), text[end:]
	}
	return lines
}
