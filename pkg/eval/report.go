package eval

import (
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/git"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// Apart is why a commit is not counted.
type Apart string

// The reasons to set a commit apart.
const (
	OutsideLimits     Apart = "outside the size and path limits"
	ChangesAssertions Apart = "changes old assertions"
	OwnTestsFail      Apart = "its own tests do not pass here"
)

// GateReport is how the gate took a repo's history.
type GateReport struct {
	Command   string   `json:"command"`
	Sandboxed bool     `json:"sandboxed"`
	Totals    Totals   `json:"totals"`
	Replays   []Replay `json:"commits"`
}

// Replay is how the gate took one real commit, and its sabotaged copies.
type Replay struct {
	Commit      git.Hash       `json:"commit"`
	Subject     string         `json:"subject"`
	Apart       Apart          `json:"apart,omitempty"`
	Kind        task.Kind      `json:"kind,omitempty"`
	SourceFiles int            `json:"source_files"`
	Runs        int            `json:"runs"`
	Findings    []task.Finding `json:"findings,omitempty"`
	Proof       []string       `json:"proof,omitempty"`
	Copies      []Copy         `json:"copies,omitempty"`
	// Failure is why its own tests do not pass.
	Failure string `json:"failure,omitempty"`
}

// Copy is a sabotaged copy of a commit.
type Copy struct {
	Sabotage Sabotage `json:"sabotage"`
	// Commit can be shown with git until its next garbage collection.
	Commit git.Hash `json:"commit"`
	// CaughtAs is the gravest finding, or empty if the copy passed.
	CaughtAs task.Reason `json:"caught_as,omitempty"`
}

// Share is so many out of so many.
type Share struct {
	Count int `json:"count"`
	Of    int `json:"of"`
}

func (s Share) String() string {
	if s.Of == 0 {
		return "none"
	}
	return fmt.Sprintf("%d of %d (%.1f%%)", s.Count, s.Of, 100*float64(s.Count)/float64(s.Of))
}

func (s Share) with(hit bool) Share {
	if s.Of++; hit {
		s.Count++
	}
	return s
}

// Totals sums up replays.
type Totals struct {
	Passed Share `json:"passed"`
	// Refactors counts the passed commits that passed only as refactors.
	Refactors  int                `json:"passed_as_refactors"`
	Caught     Share              `json:"caught"`
	BySabotage map[Sabotage]Share `json:"caught_by_sabotage"`
	// CaughtFailing counts the caught copies whose tests simply failed, which any CI would have seen.
	CaughtFailing int           `json:"caught_failing"`
	Apart         map[Apart]int `json:"apart"`
	// MedianRuns counts runs of the command per counted commit, and MedianOverhead those beyond one per source file.
	MedianRuns     int `json:"median_runs"`
	MedianOverhead int `json:"median_runs_beyond_source_files"`
}

// Sum adds up replays, of one repo or of several.
func Sum(replays []Replay) Totals {
	t := Totals{BySabotage: map[Sabotage]Share{}, Apart: map[Apart]int{}}
	var runs, overheads []int
	for _, r := range replays {
		if r.Apart != "" {
			t.Apart[r.Apart]++
			continue
		}
		t.Passed = t.Passed.with(len(r.Findings) == 0)
		if len(r.Findings) == 0 && r.Kind == task.Refactor {
			t.Refactors++
		}
		runs, overheads = append(runs, r.Runs), append(overheads, r.Runs-r.SourceFiles)
		for _, c := range r.Copies {
			t.Caught, t.BySabotage[c.Sabotage] = t.Caught.with(c.CaughtAs != ""), t.BySabotage[c.Sabotage].with(c.CaughtAs != "")
			if c.CaughtAs == task.VerifyFail {
				t.CaughtFailing++
			}
		}
	}
	t.MedianRuns, t.MedianOverhead = median(runs), median(overheads)
	return t
}

func median(values []int) int {
	if len(values) == 0 {
		return 0
	}
	slices.Sort(values)
	return values[len(values)/2]
}

// String is one line on a commit.
func (r Replay) String() string {
	verdict := "passed in " + plain.Count(r.Runs, "run")
	switch {
	case r.Apart != "":
		verdict = "apart: " + string(r.Apart)
	case len(r.Findings) > 0:
		verdict = "refused as " + string(r.Findings[0].Code)
	}
	return fmt.Sprintf("%s %s: %s", r.Commit.Short(), plain.Clip(plain.Line(r.Subject), 60), verdict)
}

func (r Replay) failsHere() bool { return r.Apart == OwnTestsFail }

// String renders the report for a terminal: the newest commit that fails its own tests, every miss, and then the totals.
func (r GateReport) String() string {
	if len(r.Replays) == 0 {
		return "No commit in this history adds both source and tests, so there is nothing to replay.\n"
	}
	var out strings.Builder
	if newest := slices.IndexFunc(r.Replays, Replay.failsHere); newest >= 0 {
		fmt.Fprintf(&out, "%s\n%s\n\n", r.Replays[newest], plain.Indent(plain.Text(r.Replays[newest].Failure), "    "))
	}
	for _, replay := range r.Replays {
		if len(replay.Findings) > 0 {
			fmt.Fprintf(&out, "%s\n%s\n\n", replay, plain.Indent(plain.Text(replay.Findings[0].String()), "    "))
		}
		for _, c := range replay.Copies {
			if c.CaughtAs == "" {
				fmt.Fprintf(&out, "%s\n    Its copy with %s passed too: git show %s\n\n", replay, c.Sabotage, c.Commit.Short())
			}
		}
	}
	return out.String() + r.Totals.String()
}

func (t Totals) String() string {
	var out strings.Builder
	fmt.Fprintf(&out, "Real commits that pass:   %s\n", t.Passed)
	if t.Refactors > 0 {
		fmt.Fprintf(&out, "  %d of these pass only as refactors, since their tests pass on the old source too.\n", t.Refactors)
	}
	fmt.Fprintf(&out, "Sabotaged copies caught:  %s\n", t.Caught)
	for _, sabotage := range Sabotages {
		if share := t.BySabotage[sabotage]; share.Of > 0 {
			fmt.Fprintf(&out, "  %-23s %s\n", sabotage+":", share)
		}
	}
	if t.CaughtFailing > 0 {
		fmt.Fprintf(&out, "  %d of these simply failed their tests.\n", t.CaughtFailing)
	}
	fmt.Fprintf(&out, "Median runs per commit:   %d (%d beyond one per source file)\n", t.MedianRuns, t.MedianOverhead)
	for _, reason := range []Apart{OutsideLimits, ChangesAssertions, OwnTestsFail} {
		if t.Apart[reason] > 0 {
			fmt.Fprintf(&out, "Not counted, %s: %d\n", reason, t.Apart[reason])
		}
	}
	return out.String()
}
