package report

import (
	"context"
	"slices"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

func savedKey(day task.Day) string { return "report saved " + string(day) }

// MarkSaved records up to when a day's saved report goes, so that the next can tell of the rest.
func (r Report) MarkSaved(ctx context.Context, l *ledger.Ledger) error {
	if r.Weekly {
		return nil
	}
	return l.SetFact(ctx, savedKey(r.Day), r.Read.Format(time.RFC3339Nano))
}

// readEvening finds the commits that landed on the last reported day after its report, since work goes on into the evening.
func (r *Report) readEvening(ctx context.Context, l *ledger.Ledger) error {
	r.Evening = []Entry{}
	for ago := 1; ago <= trendDays && !r.Weekly; ago++ {
		day := before(r.Day, ago)
		fact, err := l.Fact(ctx, savedKey(day))
		if err != nil {
			return err
		}
		if saved, unreported := time.Parse(time.RFC3339Nano, fact); unreported == nil {
			tasks, err := l.Tasks(ctx, ledger.Filter{States: []task.State{task.Committed}, From: day, To: day, Whole: true})
			slices.SortStableFunc(tasks, func(a, b task.Task) int { return a.Updated.Compare(b.Updated) })
			for _, t := range tasks {
				if t.Updated.After(saved) && !t.Undone && t.Work.Request.Undoes == 0 {
					r.Evening = append(r.Evening, entryOf(t))
				}
			}
			return err
		}
	}
	return nil
}

func (p *page) evening(r Report) {
	if len(r.Evening) > 0 {
		p.block("## After the last report\n\nThese landed later that day, and count there.\n")
	}
	for _, e := range r.Evening {
		e.Title = e.Repo + ": " + e.Title
		p.commit(e, true)
	}
}
