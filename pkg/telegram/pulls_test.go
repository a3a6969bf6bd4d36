package telegram

import (
	"testing"

	"pawl/pkg/internal/loophub"
)

func TestTheSummaryNamesThePullRequest(t *testing.T) {
	r := newRig(t, "land: pr", "unattended_pr: true")
	loophub.New(t, r.world)
	r.start()
	r.say("calc: Add alpha")
	r.expect("t1 is committed", "Pull request: ", "/pull/1")
}
