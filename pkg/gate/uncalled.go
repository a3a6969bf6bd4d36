package gate

import (
	"context"

	"pawl/pkg/lang"
)

// uncalled points out new exported code that only tests use. No file outside the change can know
// a name that the change brings in, so nothing else has to be searched.
type uncalled struct{}

type export struct {
	lang.Symbol
	file string
}

func (uncalled) inspect(_ context.Context, r *review) error {
	exports := r.newExports()
	if len(exports) == 0 {
		return nil
	}
	uses := bag{}
	for _, f := range r.where(func(f *file) bool { return !f.class.ForTests() && f.class != lang.Docs }) {
		for name, count := range f.after.program.Uses() {
			uses[name] += count
		}
	}
	noted := 0
	for _, e := range exports {
		if uses[e.Name] <= 1 && noted < mostFindings {
			r.note("%s (%s:%d) is new and exported, but nothing outside the tests calls it.", e.Name, e.file, e.Line)
			noted++
		}
	}
	return nil
}

func (r *review) newExports() []export {
	sources := r.where((*file).changesProgram)
	known := map[string]bool{}
	for _, f := range sources {
		for _, symbol := range f.before.program.Symbols() {
			known[symbol.Name] = true
		}
	}
	var exports []export
	for _, f := range sources {
		for _, symbol := range f.after.program.Symbols() {
			if symbol.Exported && !known[symbol.Name] {
				exports = append(exports, export{symbol, f.Path})
			}
		}
	}
	return exports
}
