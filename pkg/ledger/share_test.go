package ledger_test

import (
	"errors"
	"path/filepath"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

func TestSharedCallsCountOnceInEachLedger(t *testing.T) {
	ctx, budget := t.Context(), config.Budget{CallsPerDay: 2}
	sound := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	home, homeErr := ledger.Open(ctx, filepath.Join(t.TempDir(), "home.db"))
	scratch, scratchErr := ledger.Open(ctx, filepath.Join(t.TempDir(), "scratch.db"))
	sound(errors.Join(homeErr, scratchErr))
	defer home.Close()
	defer scratch.Close()
	trial, err := scratch.AddDirect(ctx, task.Task{Repo: "calc", Title: "Fix", Kind: task.Bugfix}, "")
	sound(err)
	_, err = home.Reserve(ctx, ledger.Reservation{Transcript: "own"}, budget)
	sound(err)
	id, err := scratch.Reserve(ctx, ledger.Reservation{Transcript: "trial", Tasks: []task.ID{trial.ID}}, budget)
	sound(errors.Join(err, home.ShareCalls(ctx, scratch)))
	sound(scratch.Finish(ctx, id, ledger.CallEnd{Outcome: "ok", USD: new(0.25)}))
	sound(errors.Join(home.ShareCalls(ctx, scratch), home.ShareCalls(ctx, scratch)))
	for _, l := range []*ledger.Ledger{home, scratch} {
		usage, err := l.Usage(ctx, l.Today(), l.Today())
		sound(err)
		if total := ledger.Total(usage); total.Calls != 2 || ledger.Dollars(total.USD) != "$0.25" || l.Afford(ctx, ledger.Reservation{}, budget) == nil {
			t.Errorf("%+v", total)
		}
	}
}
