package planner

import (
	"testing"

	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

func TestRepeats(t *testing.T) {
	for _, c := range []struct {
		a, b    string
		repeats bool
	}{
		{"Add a retry to the client", "add retry for client.", true},
		{"Add CSV export", "Add CSV export command", true},
		{"Add export", "Add export command for reports", false},
		{"Add retry with backoff to client method GET", "Add retry with backoff to client method POST", false},
		{"Add the + operator", "Add the - operator", false},
		{"Highlight C", "Highlight C++", false},
		{"Convert JSON to YAML", "Convert YAML to JSON", false},
		{"Convert a config to JSON", "Convert a config from JSON", false},
		{"Add log in button", "Add log out button", false},
		{"Show archived notes in the list", "Do not show archived notes in the list", false},
		{"Do not show archived notes", "Do not show the archived notes", true},
		{"the", "a", false},
	} {
		if a, b := parseTitle(c.a), parseTitle(c.b); a.repeats(b) != c.repeats || b.repeats(a) != c.repeats {
			t.Errorf("%q and %q: want %t", c.a, c.b, c.repeats)
		}
	}
}

func TestATaskNeverRepeatsItsDependencyOrAnotherKind(t *testing.T) {
	spec := task.Spec{Title: "Add the parser", Kind: task.Feature}
	first := &ledger.NewTask{Spec: spec}
	between := &ledger.NewTask{Title: "Other", Needs: []*ledger.NewTask{first}}
	tasks := []*ledger.NewTask{first, between, {Spec: spec, Needs: []*ledger.NewTask{between}}, {Title: spec.Title, Kind: task.Docs}, {Spec: spec}}
	var titles []title
	for _, n := range tasks {
		titles = append(titles, parseTitle(n.Title))
	}
	markRepeatsWithin(tasks, titles)
	if tasks[2].Repeats != nil || tasks[3].Repeats != nil || tasks[4].Repeats != first {
		t.Errorf("got %v, %v, %v", tasks[2].Repeats, tasks[3].Repeats, tasks[4].Repeats)
	}
}

func FuzzRepeatsIsSymmetric(f *testing.F) {
	f.Add("Convert JSON to YAML", "convert to yaml")
	f.Fuzz(func(t *testing.T, a, b string) {
		if x, y := parseTitle(a), parseTitle(b); x.repeats(y) != y.repeats(x) || x.repeats(x) != (len(x.significant) > 0) {
			t.Errorf("%q, %q", a, b)
		}
	})
}
