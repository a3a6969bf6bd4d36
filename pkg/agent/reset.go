package agent

import (
	"strconv"
	"strings"
	"time"
)

// longestReset bounds how long one message can bench an agent: no plan's period is over a month.
const longestReset = 32 * 24 * time.Hour

const (
	resetLead = `(?:resets?|retry(?:ing)?|try again)`
	spanPart  = `(\d+(?:\.\d+)?) ?(ms|days?|d|hours?|hrs?|h|minutes?|mins?|m|seconds?|secs?|s)`
)

var (
	resetSpan  = lazyRegexp(resetLead + `(?: in| after|Delay":) ?"?((?:` + spanPart + `(?:,? and |,? )?)+)`)
	spanParts  = lazyRegexp(spanPart)
	resetEpoch = lazyRegexp(`(?:limit reached\||resets_?at"?: ?)(\d{10})\b`)
	resetStamp = lazyRegexp(resetLead + `(?: at| on)? (\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[+-]\d\d:\d\d))`)
	resetClock = lazyRegexp(resetLead + `(?: at| on)? (?:([a-z]{3})[a-z]* (\d\d?)(?:st|nd|rd|th)?,? (?:\d{4},? )?(?:at )?)?` +
		`(\d\d?)(?::(\d\d))? ?([ap]m)(?: \(([\w/+-]+)\))?`)
)

// resetTime finds the moment at which a limit message says that the limit lifts. It is zero if there is none ahead.
func resetTime(message string, now time.Time) time.Time {
	var at time.Time
	if match := resetSpan().FindStringSubmatch(message); match != nil {
		at = now.Add(parseSpan(match[1]))
	} else if match := resetEpoch().FindStringSubmatch(message); match != nil {
		seconds, _ := strconv.ParseInt(match[1], 10, 64)
		at = time.Unix(seconds, 0)
	} else if match := resetStamp().FindStringSubmatch(message); match != nil {
		at, _ = time.Parse(time.RFC3339, match[1])
	} else if match := resetClock().FindStringSubmatch(message); match != nil {
		at = nextClock(match, now)
	}
	return plausible(at, now)
}

func plausible(at, now time.Time) time.Time {
	if !at.After(now) || at.Sub(now) > longestReset {
		return time.Time{}
	}
	return at
}

// Until returns the fault with a reset time that the CLI gave outside the message, if that time is plausible.
func (f Fault) Until(at time.Time) Fault {
	if at = plausible(at, time.Now()); !at.IsZero() {
		f.ResetAt = at
	}
	return f
}

func parseSpan(text string) time.Duration {
	var seconds float64
	for _, part := range spanParts().FindAllStringSubmatch(strings.ToLower(text), -1) {
		count, _ := strconv.ParseFloat(part[1], 64)
		if part[2] == "ms" {
			count /= 1000
		} else {
			count *= map[byte]float64{'d': 86400, 'h': 3600, 'm': 60, 's': 1}[part[2][0]]
		}
		seconds += count
	}
	return time.Duration(min(seconds, 2*longestReset.Seconds()) * float64(time.Second))
}

// nextClock returns the next moment that fits a match of resetClock.
func nextClock(match []string, now time.Time) time.Time {
	month, day, hour, minute, half, zone := match[1], match[2], match[3], match[4], match[5], match[6]
	if location, err := time.LoadLocation(zone); zone != "" && err == nil {
		now = now.In(location)
	}
	if minute == "" {
		minute = "00"
	}
	clock, err := time.Parse("3:04pm", hour+":"+minute+strings.ToLower(half))
	if err != nil {
		return time.Time{}
	}
	at := time.Date(now.Year(), now.Month(), now.Day(), clock.Hour(), clock.Minute(), 0, 0, now.Location())
	for range int(longestReset.Hours() / 24) {
		if at.After(now) && (month == "" || strings.EqualFold(at.Format("Jan 2"), month+" "+strings.TrimPrefix(day, "0"))) {
			return at
		}
		at = at.AddDate(0, 0, 1)
	}
	return time.Time{}
}
