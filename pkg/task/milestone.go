package task

import (
	"fmt"
	"strconv"
	"strings"
)

// MilestoneID names a milestone. People see and type it as "m3". A direct task has none.
type MilestoneID int64

func (id MilestoneID) String() string {
	if id == 0 {
		return ""
	}
	return "m" + strconv.FormatInt(int64(id), 10)
}

// MarshalText makes an id a string in JSON.
func (id MilestoneID) MarshalText() ([]byte, error) { return []byte(id.String()), nil }

// UnmarshalText is the inverse of MarshalText.
func (id *MilestoneID) UnmarshalText(text []byte) error {
	parsed, ok := ParseMilestoneID(string(text))
	if *id = parsed; !ok && len(text) > 0 {
		return fmt.Errorf("%q is not a milestone id; they look like m3", text)
	}
	return nil
}

// ParseMilestoneID reads "m3" or "M3".
func ParseMilestoneID(text string) (MilestoneID, bool) {
	digits, ok := strings.CutPrefix(strings.ToLower(text), "m")
	n, err := strconv.ParseInt(digits, 10, 64)
	if !ok || err != nil || n <= 0 {
		return 0, false
	}
	return MilestoneID(n), true
}

// Milestone is one stage of an epic. An epic's milestones run in the order of their ids.
type Milestone struct {
	ID        MilestoneID `json:"id"`
	Epic      int64       `json:"epic"`
	EpicTitle string      `json:"epic_title"`
	Repo      string      `json:"repo"`
	Title     string      `json:"title"`
	Detail    string      `json:"detail"`
	// Idea is the user's own paragraph.
	Idea string `json:"idea"`
	// Decomposed is false while the milestone has yet to be given its tasks.
	Decomposed bool `json:"decomposed"`
	Replanned  bool `json:"replanned"`
}
