package config

import (
	"errors"
	"fmt"
	"strings"
	"time"
)

const minutesPerDay = 24 * 60

// WorkHours is a daily window on the wall clock. The zero value is always open.
type WorkHours struct {
	start, end int // minutes after midnight; the end is outside the window
}

// UnmarshalText reads "always" or a window such as "22:00-06:00".
func (w *WorkHours) UnmarshalText(text []byte) error {
	window := strings.NewReplacer(" ", "", "–", "-").Replace(string(text))
	if strings.EqualFold(window, "always") {
		*w = WorkHours{}
		return nil
	}
	from, to, _ := strings.Cut(window, "-")
	start, startErr := parseClock(from)
	end, endErr := parseClock(to)
	if startErr != nil || endErr != nil || start == end {
		return errors.New(`write two different times on the 24-hour clock, such as "07:00-23:00", or "always"`)
	}
	*w = WorkHours{start % minutesPerDay, end % minutesPerDay}
	return nil
}

func parseClock(text string) (int, error) {
	if text == "24:00" {
		return minutesPerDay, nil
	}
	t, err := time.Parse("15:04", text)
	return minuteOfDay(t), err
}

func minuteOfDay(t time.Time) int { return t.Hour()*60 + t.Minute() }

// Always reports whether the window never closes.
func (w WorkHours) Always() bool { return w.start == w.end }

// Contains reports whether the window is open at t, by the clock of t's own zone.
func (w WorkHours) Contains(t time.Time) bool {
	now := minuteOfDay(t)
	if w.start < w.end {
		return w.start <= now && now < w.end
	}
	return now >= w.start || now < w.end
}

// End returns when the window that holds t closes: t itself if it is closed, and false if it never does.
func (w WorkHours) End(t time.Time) (time.Time, bool) {
	if w.Always() {
		return time.Time{}, false
	}
	if !w.Contains(t) {
		return t, true
	}
	// Stepping, unlike time.Date, is right when the clocks change within the window.
	end := t.Truncate(time.Minute)
	for w.Contains(end) {
		end = end.Add(time.Minute)
	}
	return end, true
}

func (w WorkHours) String() string {
	if w.Always() {
		return "always"
	}
	return fmt.Sprintf("%02d:%02d-%02d:%02d", w.start/60, w.start%60, w.end/60, w.end%60)
}
