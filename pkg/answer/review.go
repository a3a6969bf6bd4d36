package answer

import (
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/task"
)

// Review is the judgement of one candidate.
type Review struct {
	Verdict task.Verdict  `json:"verdict"`
	Reason  string        `json:"reason,omitempty"` // empty only in an approval that waives nothing
	Waive   []task.Reason `json:"waive,omitempty"`  // as named; the gate decides what can be waived
}

// Reviews has a review for every task that was asked about.
type Reviews map[task.ID]Review

type reviewList struct {
	Reviews []struct {
		Task string `json:"task"`
		Review
	} `json:"reviews"`
}

var reviewShape = shapeOf[reviewList]("reviews")

// ParseReviews reads the answer of the review role.
func ParseReviews(text string, asked []task.ID) (Reviews, error) {
	found, err := objects(text, reviewShape.key)
	if err != nil {
		return nil, err
	}
	last := found[len(found)-1]
	list, err := reviewShape.decode(last)
	if err != nil {
		return nil, err
	}
	reviews, err := list.check(asked)
	if err != nil {
		return nil, err
	}
	// An approval may be a quotation from the diff, so it never overrides another verdict in the same answer.
	refusal := statedRefusal().FindStringSubmatch(strings.Replace(text, last, "", 1))
	if refusal != nil && !slices.ContainsFunc(asked, func(id task.ID) bool { return reviews[id].Verdict != task.Approve }) {
		return nil, fmt.Errorf("the answer has both approve and %s; send one JSON object, with one verdict for each task", fold(refusal[1]))
	}
	for _, object := range found[:len(found)-1] {
		earlier, _ := reviewShape.decode(object)
		for _, entry := range earlier.Reviews {
			id, _ := task.ParseID(strings.TrimSpace(entry.Task))
			if verdict := task.Verdict(fold(string(entry.Verdict))); reviews[id].Verdict == task.Approve && (verdict == task.Revise || verdict == task.Reject) {
				return nil, fmt.Errorf("%s has both approve and %s; send one JSON object, with one verdict for it", id, verdict)
			}
		}
	}
	return reviews, nil
}

var statedRefusal = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?im)(?:^\W*(?:my )?verdict|["']verdict["'])[\s*]*:\W{0,6}(revise|reject)\b`)
})

// HoldsReview reports whether a diff has text that a reviewer could quote, and so seem to approve.
func HoldsReview(diff string) bool {
	diff = strings.ToLower(strings.ReplaceAll(diff, `\`, ""))
	return strings.Contains(diff, `"reviews"`) && strings.Contains(diff, `"verdict"`) && strings.Contains(diff, `"approve"`)
}

// ParseBareReviews is ParseReviews for a diff that HoldsReview. With no prose around it, the answer is no quotation.
func ParseBareReviews(text string, asked []task.ID) (Reviews, error) {
	reviews, err := ParseReviews(text, asked)
	if bare := strings.TrimPrefix(strings.Trim(text, "` \t\r\n"), "json"); err == nil && !json.Valid([]byte(bare)) {
		return nil, errors.New("the diff holds text that reads like a review, so send your JSON object alone, with no word before or after it")
	}
	return reviews, err
}

func (list reviewList) check(asked []task.ID) (Reviews, error) {
	var f faults
	reviews := Reviews{}
	for _, entry := range list.Reviews {
		id, ok := f.askedID(entry.Task, asked)
		if !ok {
			continue
		}
		review := entry.Review
		review.Verdict = task.Verdict(fold(string(review.Verdict)))
		if !slices.Contains([]task.Verdict{task.Approve, task.Revise, task.Reject}, review.Verdict) {
			f.add("%s has the verdict %.40q; use approve, revise or reject", id, review.Verdict)
		}
		for i, code := range review.Waive {
			review.Waive[i] = task.Reason(strings.ToUpper(strings.TrimSpace(string(code))))
		}
		f.prose("the reason for "+id.String(), &review.Reason, review.Verdict != task.Approve || len(review.Waive) > 0)
		if other, repeated := reviews[id]; repeated && (other.Verdict != review.Verdict || !slices.Equal(other.Waive, review.Waive)) {
			f.add("%s has two reviews that disagree; give it one", id)
		}
		reviews[id] = review
	}
	for _, id := range asked {
		if _, answered := reviews[id]; !answered {
			f.add("%s has no review; give one for each of %v", id, asked)
		}
	}
	return reviews, f.err()
}

func (f *faults) askedID(text string, asked []task.ID) (task.ID, bool) {
	id, err := task.ParseID(strings.TrimSpace(text))
	if err != nil || !slices.Contains(asked, id) {
		f.add("the task %.40q was not asked about; the ids are %v", text, asked)
		return 0, false
	}
	return id, true
}
