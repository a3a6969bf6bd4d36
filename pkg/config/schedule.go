package config

import (
	"crypto/sha256"
	"fmt"
	"time"
)

// Schedule holds the times of the three daily jobs.
type Schedule struct {
	Plan   Clock `yaml:"plan"`
	Run    Clock `yaml:"run"`
	Report Clock `yaml:"report"`
}

// Clock is a time of day, in minutes after midnight.
type Clock int

// UnmarshalText reads a time such as "06:30".
func (c *Clock) UnmarshalText(text []byte) error {
	minutes, err := parseClock(string(text))
	*c = Clock(minutes % minutesPerDay)
	return err
}

// MarshalText writes what UnmarshalText reads.
func (c Clock) MarshalText() ([]byte, error) { return []byte(c.String()), nil }

func (c Clock) String() string { return fmt.Sprintf("%02d:%02d", c.Hour(), c.Minute()) }

// Hour is from 0 to 23.
func (c Clock) Hour() int { return int(c) / 60 }

// Minute is from 0 to 59.
func (c Clock) Minute() int { return int(c) % 60 }

// Add moves the time on, past midnight if need be.
func (c Clock) Add(minutes int) Clock { return (c + Clock(minutes)) % minutesPerDay }

// On is this time on the day of t, in t's zone.
func (c Clock) On(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), c.Hour(), c.Minute(), 0, 0, t.Location())
}

// ID is a short name that tells this home from the user's others, however its path is spelt.
func (h Home) ID() string {
	sum := sha256.Sum256([]byte(canonical(h.Dir())))
	return fmt.Sprintf("%x", sum[:4])
}
