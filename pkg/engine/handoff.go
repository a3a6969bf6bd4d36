package engine

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

// handOff writes the brief for a person, who does the work and hands it back with `pawl resolve`.
func (f *flight) handOff(ctx context.Context, a *attempt) error {
	a.data.Carried = false
	text, err := f.Prompts.Render(a.data)
	if err != nil {
		return err
	}
	path := filepath.Join(f.Config.Home.DataDir(), "handoff", f.task.ID.String()+".md")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(path, []byte(f.Redactor.String(text)), 0o600); err != nil {
		return err
	}
	return f.save(ctx, func(edit *ledger.Edit) {
		edit.Work.HandedTo = a.author
		edit.Move(task.Handoff, "", fmt.Sprintf("the brief is in %s", path))
	})
}
