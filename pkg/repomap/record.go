package repomap

import (
	"bytes"
	"encoding/binary"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/lang"
)

// record is what is known of one blob or commit: its fields, each after its length.
type record []byte

type field int

const (
	textField    field = iota // a bag of all its words
	nameField                 // a bag of the names that it declares
	linkField                 // a bag of the modules that a file imports, or of the paths that a commit changed
	exportsField              // the names that it exports, with a space after each
)

func (r record) get(wanted field) bag {
	for f := textField; len(r) >= 4; f++ {
		end := min(4+int(binary.LittleEndian.Uint32(r)), len(r))
		if f == wanted {
			return bag(r[4:end])
		}
		r = r[end:]
	}
	return nil
}

func (r record) exports() []string { return strings.Fields(string(r.get(exportsField))) }

const (
	// headBytes is how much of a file is indexed, and one past largestSource is taken to be data.
	headBytes     = 256 << 10
	largestSource = 1 << 20
	// mostExports is more than an outline shows of one file.
	mostExports = 80
	// A commit that touches more than mostTouched files is a sweep, which says little about any of them.
	mostTouched  = 30
	messageBytes = 1000
)

// recorder makes records.
type recorder struct {
	counter
	out []byte
}

// endField writes all that has been counted as the next field.
func (r *recorder) endField() {
	r.out = r.drain(binary.LittleEndian.AppendUint32(r.out, uint32(len(r.terms)*entryBytes)))
}

func (r *recorder) ofBlob(language lang.Language, size int, head []byte) record {
	isMinified := len(head) > 4096 && bytes.Count(head, []byte("\n")) < len(head)/1000
	if size > largestSource || isMinified || bytes.IndexByte(head, 0) >= 0 {
		return record{}
	}
	r.out = r.out[:0]
	r.addText(head)
	r.endField()
	var exports []byte
	found := scan(language, head)
	for _, symbol := range found.symbols {
		r.addName(symbol.name)
	}
	r.endField()
	for _, module := range found.imports {
		r.add(r.whole(module))
	}
	r.endField()
	for _, name := range found.exports(mostExports) {
		exports = append(append(exports, name...), ' ')
	}
	return bytes.Clone(append(binary.LittleEndian.AppendUint32(r.out, uint32(len(exports))), exports...))
}

func (r *recorder) ofCommit(touch git.Touch) record {
	if len(touch.Paths) > mostTouched {
		return record{}
	}
	r.out = r.out[:0]
	r.addText([]byte(touch.Message[:min(len(touch.Message), messageBytes)]))
	r.endField()
	r.endField()
	for _, path := range touch.Paths {
		r.add(termOf(path))
	}
	r.endField()
	return bytes.Clone(r.out)
}
