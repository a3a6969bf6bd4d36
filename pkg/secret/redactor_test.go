package secret

import (
	"bytes"
	"encoding/json"
	"io"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pawl/pkg/internal/property"
)

const (
	password = "plum-tractor-" + "9041-zebra"
	random   = "Zq8xW2mK9vLp4RtY7bNc" + "3HdF6gJs1AeU5oiX"
	pemLine  = random + "+/" + random
	pemBegin = "-----BEGIN RSA " + "PRIVATE KEY-----"
	pemEnd   = "-----END RSA " + "PRIVATE KEY-----"
	pem      = pemBegin + "\n" + pemLine + "\n" + pemLine + "\nAb3=\n" + pemEnd
)

var redactions = []struct{ name, text, want string }{
	{"value", "I used " + password + ".", "I used #."},
	{"value twice", password + " " + password, "# #"},
	{"overlap", "abc-123-def-456", "#"},
	{"JSON", `{"a":"p\"w\\<é>/1"}`, `{"a":"#"}`},
	{"JSON from Go", `p\"w\\\u003cé\u003e/1`, "#"},
	{"JSON from Python", `p\"w\\<\u00e9>/1`, "#"},
	{"JSON in JSON", `p\\\"w\\\\<é>/1`, "#"},
	{"URL form", "?p=p%22w%5C%3C%C3%A9%3E%2F1", "?p=#"},
	{"line of a value", "  > second-line-of-value-2\r\n", "  > #\r\n"},
	{"GitHub", "x=ghp_" + random + ";", "x=#;"},
	{"AWS", "id AKIA" + "IOSFODNN7QWERTY2", "id #"},
	{"after an escape", `a\nsk-ant-` + random + `\n`, `a\n#\n`},
	{"after a colour", "\x1b[1msk-" + random, "\x1b[1m#"},
	{"JWT", "Bearer eyJ" + random + "." + random + "." + random, "Bearer #"},
	{"URL", "postgres://app:s3cr3t-pw@db/x", "postgres://#@db/x"},
	{"key", pem + "\nafter", pemBegin + "#" + pemEnd + "\nafter"},
	{"key in JSON", strings.ReplaceAll(pem, "\n", `\n`), pemBegin + "#" + pemEnd},
	{"key cut off", pemBegin + "\n" + pemLine + "\nok", pemBegin + "#\nok"},
}

var harmless = []string{
	"true on localhost:8080 in production at 127.0.0.1", "the task-" + random + " is done", "sk-learn hf_hub ghp_",
	"postgres://postgres:postgres@localhost:5432/x", "https://host:8080/a@b", "https://u:${PASSWORD}@host",
	`header := "` + pemBegin + `"` + strings.Repeat("\nreturn nil", 40), strings.Repeat("-", 200), "plum-tractor", "",
}

func testRedactor() *Redactor {
	return NewRedactor(password, "abc-123-def", "123-def-456", `p"w\<é>/1`, "first-line-of-value-1\nsecond-line-of-value-2",
		"", "true", "localhost", "8080", "production", "127.0.0.1", "localhost:8080")
}

func TestSecretsAreHidden(t *testing.T) {
	for _, c := range redactions {
		want := strings.ReplaceAll(c.want, "#", Mask)
		for size := 1; size <= len(c.text); size++ {
			if got := inPieces(testRedactor(), c.text, size); got != want {
				t.Fatalf("%s, in writes of %d: got %q, want %q", c.name, size, got, want)
			}
		}
	}
}

func TestOrdinaryTextIsLeftAlone(t *testing.T) {
	for _, text := range harmless {
		if got := testRedactor().String(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
}

func TestNilRedactorHidesShapes(t *testing.T) {
	if got := (*Redactor)(nil).String("ghp_" + random); got != Mask {
		t.Fatal(got)
	}
}

func inPieces(r *Redactor, text string, size int) string {
	var out strings.Builder
	w := r.Writer(&out)
	for piece := range slices.Chunk([]byte(text), size) {
		_, _ = w.Write(piece)
	}
	_ = w.Close()
	return out.String()
}

func TestAFinishedLineIsNotHeldBack(t *testing.T) {
	var out bytes.Buffer
	_, _ = io.WriteString(testRedactor().Writer(&out), "see https://host and sk-\n")
	if out.String() != "see https://host and sk-\n" {
		t.Fatalf("%q", out.String())
	}
}

func TestWhatIsHeldBackIsBounded(t *testing.T) {
	for _, start := range []string{"ghp_", "eyJ", "://", pemBegin} {
		w := testRedactor().Writer(io.Discard).(*stream)
		_, _ = io.WriteString(w, start+strings.Repeat(random, 50000))
		if len(w.held) > longestKey || cap(w.held) > 4*pieceSize {
			t.Errorf("%s: holds %d of %d bytes", start, len(w.held), cap(w.held))
		}
	}
}

func TestNoValueSurvivesInTextOrJSON(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		value := "q7#" + rapid.StringN(3, 20, -1).Draw(t, "value") + "~"
		text := rapid.String().Draw(t, "before") + value + rapid.String().Draw(t, "after")
		encoded, _ := json.Marshal(text)
		got := inPieces(NewRedactor(value), text+string(encoded), rapid.IntRange(1, 30).Draw(t, "size"))
		if strings.Contains(got, "q7#") {
			t.Fatalf("%q", got)
		}
	})
}

func FuzzRedactor(f *testing.F) {
	for _, c := range redactions {
		f.Add(c.text, "some-value-1", uint8(2))
	}
	f.Fuzz(func(t *testing.T, text, value string, size uint8) {
		r := NewRedactor(password, value)
		whole := r.String(text)
		if cut := inPieces(r, text, int(size)+1); cut != whole || strings.Contains(whole, password) {
			t.Fatalf("whole %q, in pieces %q", whole, cut)
		}
	})
}

func BenchmarkWriter(b *testing.B) {
	for name, line := range map[string]string{
		"events":  `{"type":"text","part":{"text":"The task-list test at https://example.invalid/a passes;\nsee pkg/plum/x.go:41"}}` + "\n",
		"dashes":  "-",
		"secrets": "ghp_" + random + " " + password + "\n",
	} {
		b.Run(name, func(b *testing.B) {
			data := []byte(strings.Repeat(line, (32<<10)/len(line)))
			w := testRedactor().Writer(io.Discard)
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				_, _ = w.Write(data)
			}
		})
	}
}

func BenchmarkNewRedactor(b *testing.B) {
	for b.Loop() {
		testRedactor()
	}
}
