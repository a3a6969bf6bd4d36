// Package secret decides what is secret, hides it in text and streams, and finds it in a change.
package secret

import (
	"bytes"
	"encoding/json"
	"io"
	"net/url"
	"slices"
	"strings"
	"sync"
	"unicode/utf16"
)

// Mask stands in for a secret.
const Mask = "[REDACTED]"

const (
	// A line of a multi-line value is hidden by itself from this length, as tools indent or prefix lines.
	shortestLine = 16
	// keyLength is how many leading bytes of a pattern select its bucket.
	keyLength = 3
	indexBits = 12
)

// A pattern is a secret value, or the prefix of a key shape.
type pattern struct {
	prefix []byte
	shape  shape // nil for a value
}

// Redactor hides given values and known key shapes. It is safe for concurrent use, and a nil one hides the shapes.
type Redactor struct {
	index   [1 << indexBits]uint16 // position in buckets plus 1
	buckets [][]pattern
}

var shapesOnly = sync.OnceValue(func() *Redactor { return NewRedactor() })

// NewRedactor returns a Redactor for the values, less any that is too plain to hide: "true", "localhost", a port.
func NewRedactor(values ...string) *Redactor {
	r := &Redactor{}
	for _, known := range knownShapes() {
		for prefix := range strings.FieldsSeq(known.prefixes) {
			r.add(pattern{[]byte(prefix), known.shape})
		}
	}
	var forms []string
	for _, value := range values {
		if value = strings.TrimSpace(value); !isPlain(value) {
			forms = append(forms, spellings(value)...)
		}
	}
	slices.Sort(forms)
	for _, form := range slices.Compact(forms) {
		r.add(pattern{prefix: []byte(form)})
	}
	return r
}

func (r *Redactor) add(p pattern) {
	slot := &r.index[hash(uint32(p.prefix[0])<<16|uint32(p.prefix[1])<<8|uint32(p.prefix[2]))]
	if *slot == 0 {
		r.buckets = append(r.buckets, nil)
		*slot = uint16(len(r.buckets))
	}
	r.buckets[*slot-1] = append(r.buckets[*slot-1], p)
}

// hash maps the low keyLength bytes to an index.
func hash(window uint32) uint32 { return (window << 8) * 0x9E3779B1 >> (32 - indexBits) }

// spellings returns the ways in which a value turns up in output.
func spellings(value string) []string {
	forms := []string{value, url.QueryEscape(value)}
	if strings.Contains(value, "\n") {
		for line := range strings.Lines(value) {
			if line = strings.TrimSpace(line); len(line) >= shortestLine && !strings.HasPrefix(line, "-----") {
				forms = append(forms, line)
			}
		}
	}
	once := jsonString(value, false)
	return append(forms, once, jsonString(once, false), jsonString(value, true),
		strings.ReplaceAll(once, "/", `\/`), asciiOnly(once))
}

func jsonString(value string, escapeHTML bool) string {
	var quoted bytes.Buffer
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(escapeHTML)
	_ = encoder.Encode(value) // a string always encodes
	return string(quoted.Bytes()[1 : quoted.Len()-2])
}

// asciiOnly escapes as Python's JSON does.
func asciiOnly(text string) string {
	const hex = "0123456789abcdef"
	var out []byte
	for _, unit := range utf16.Encode([]rune(text)) {
		if unit < 0x80 {
			out = append(out, byte(unit))
		} else {
			out = append(out, '\\', 'u', hex[unit>>12], hex[unit>>8&15], hex[unit>>4&15], hex[unit&15])
		}
	}
	return string(out)
}

// String returns the text with each secret replaced by Mask.
func (r *Redactor) String(text string) string {
	var out strings.Builder
	out.Grow(len(text))
	w := r.Writer(&out)
	_, _ = w.Write([]byte(text))
	_ = w.Close()
	return out.String()
}

// Writer returns a writer that redacts on the way to out, wherever the writes are cut, and is safe for
// concurrent use. It holds back only what may be the start of a secret. Close writes that, and leaves out open.
func (r *Redactor) Writer(out io.Writer) io.WriteCloser {
	if r == nil {
		r = shapesOnly()
	}
	return &stream{Redactor: r, out: out}
}
