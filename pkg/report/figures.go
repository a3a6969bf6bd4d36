package report

import (
	"fmt"
	"slices"
	"strings"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
)

func (p *page) pace(r Report) {
	var commits []int
	for _, day := range r.Trend {
		commits = append(commits, day.Commits)
	}
	p.block("## Pace\n")
	p.line("- Last %d days: `%s` (best day: %d)", len(commits), sparkline(commits), slices.Max(commits))
	if r.Weekly {
		var days []string
		for _, day := range r.Trend[len(r.Trend)-week:] {
			days = append(days, fmt.Sprintf("%s %d", date(day.Day).Format("Mon"), day.Commits))
		}
		p.line("- By day: %s", strings.Join(days, ", "))
	}
	p.line("- Velocity: %.1f commits a day over 7 days", r.Velocity)
	if tried := r.FirstTry; tried.Of > 0 {
		p.line("- First try: %d%% (%d of the %s that landed or parked)", 100*tried.Landed/tried.Of, tried.Landed, plain.Count(tried.Of, "task"))
	}
	if r.Now == nil {
		return
	}
	p.line("- Runway: %s", r.Now.runway())
	for _, b := range r.Now.Benches {
		p.line("- %s is not being called until %s: %s", text(b.Agent), b.Until.Format("Mon 15:04"), text(brief(b.Detail)))
	}
}

func (n Now) runway() string {
	runway := fmt.Sprintf("%.1f days (%s waiting)", n.RunwayDays, plain.Count(n.Waiting, "task"))
	if n.RunwayDays < 1 {
		runway += "; add more with `pawl idea TEXT`"
	}
	return runway
}

// sparkline draws each count against the highest. Only a day with nothing is a dot.
func sparkline(counts []int) string {
	marks, highest := []rune("·▁▂▃▄▅▆▇█"), max(slices.Max(counts), 1)
	line := make([]rune, len(counts))
	for i, count := range counts {
		line[i] = marks[(count*(len(marks)-1)+highest-1)/highest]
	}
	return string(line)
}

func (p *page) spend(r Report) {
	if r.Spend.Calls == 0 {
		p.block("## Spend\n\nNo agent was called.")
		return
	}
	p.block("## Spend\n")
	for _, agent := range r.Agents {
		p.line("- %s: %s", text(agent.Agent), spent(agent))
	}
	if len(r.Agents) > 1 {
		p.line("- In all: %s", spent(r.Spend))
	}
}

func spent(u ledger.Usage) string {
	return fmt.Sprintf("%s, cost %s", plain.Count(u.Calls, "call"), u.Cost())
}
