package report

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"pawl/pkg/config"
	"pawl/pkg/task"
)

const weeklySuffix = "-week"

// ParseDay reads a date as YYYY-MM-DD.
func ParseDay(text string) (task.Day, error) {
	if _, err := time.Parse(time.DateOnly, text); err != nil {
		return "", fmt.Errorf("%q is not a date; write it as YYYY-MM-DD", text)
	}
	return task.Day(text), nil
}

// File is where the period's report is kept.
func (p Period) File(home config.Home) string {
	if p.Weekly {
		return home.Report(p.Day + weeklySuffix)
	}
	return home.Report(p.Day)
}

// Saved lists the periods whose reports are on disk, the newest first.
func Saved(home config.Home) ([]Period, error) {
	entries, err := os.ReadDir(filepath.Dir(home.TasksCSV()))
	if err != nil && !os.IsNotExist(err) {
		return nil, err
	}
	periods := []Period{}
	for _, entry := range slices.Backward(entries) {
		name, isReport := strings.CutSuffix(entry.Name(), ".md")
		name, weekly := strings.CutSuffix(name, weeklySuffix)
		if day, err := ParseDay(name); isReport && err == nil {
			periods = append(periods, Period{Day: day, Weekly: weekly})
		}
	}
	return periods, nil
}
