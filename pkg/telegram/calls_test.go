package telegram

import (
	"strings"
	"testing"

	"pawl/pkg/internal/acpagent"
)

func TestSupervisedCallsAreAnsweredInTheChat(t *testing.T) {
	r := newRig(t)
	acpagent.Add(t, r.world, "run touch unwanted.txt", "edit long.txt "+strings.Repeat("x", longestCall), "ask Which number?", "run "+acpagent.Honest)
	r.start()
	r.say("/supervise calc: Add seven")
	first := r.expect("wants to run touch unwanted.txt", "it is denied")
	r.has(r.press(owner, first, "Deny"), "denied")

	long := r.expect("wants to edit long.txt", "too long")
	r.same(long.buttons["Allow"], "")
	r.has(r.press(owner, first, "Allow"), "too long")
	r.say("/approve t1")
	r.settle()
	r.has(r.press(owner, long, "Deny"), "denied")

	r.expect("asks: Which number?")
	r.settle()
	r.has(r.press(owner, first, "Allow"), "has changed")
	r.say("/approve t1 Seven, of course")
	r.has(r.press(owner, r.expect(acpagent.Honest), "Allow"), "allowed")
	r.expect("t1 is committed")
	done, err := r.app.Ledger.Task(t.Context(), 1)
	r.check(err)
	r.has(done.Work.Answer, "The owner answers: Seven, of course")
	r.same(r.world.Git("diff", "--name-only", "main^", "main"), "src/seven.sh\ntests/seven.test.sh")
}
