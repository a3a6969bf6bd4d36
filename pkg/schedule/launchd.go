package schedule

import (
	"bytes"
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"strings"
	"time"
)

// launchd keeps a launch agent for each job.
type launchd struct{}

const plist = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProcessType</key><string>Interactive</string>
%s</dict>
</plist>
`

func (launchd) render(s Setup, job Job) []File {
	var keys strings.Builder
	keys.WriteString("  <key>ProgramArguments</key>\n  <array>\n")
	for _, word := range append([]string{s.Program}, s.arguments(job)...) {
		fmt.Fprintf(&keys, "    <string>%s</string>\n", html.EscapeString(word))
	}
	keys.WriteString("  </array>\n")
	if path := s.Env["PATH"]; path != "" {
		fmt.Fprintf(&keys, "  <key>EnvironmentVariables</key>\n  <dict><key>PATH</key><string>%s</string></dict>\n", html.EscapeString(path))
	}
	if job == Serve {
		fmt.Fprintf(&keys, "  <key>RunAtLoad</key><true/>\n  <key>StartInterval</key><integer>%d</integer>\n", watchdogMinutes*60)
	} else {
		keys.WriteString("  <key>StartCalendarInterval</key>\n  <array>\n")
		for _, at := range s.Timetable.times(job) {
			fmt.Fprintf(&keys, "    <dict><key>Hour</key><integer>%d</integer><key>Minute</key><integer>%d</integer></dict>\n", at.Hour(), at.Minute())
		}
		keys.WriteString("  </array>\n")
	}
	return []File{{s.Name(job) + ".plist", fmt.Appendf(nil, plist, s.Name(job), keys.String())}}
}

func launchDomain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func agentFile(s Setup, job Job) (string, error) {
	home, err := os.UserHomeDir()
	return filepath.Join(home, "Library", "LaunchAgents", s.Name(job)+".plist"), err
}

func (d launchd) register(ctx context.Context, s Setup, job Job) error {
	path, err := agentFile(s, job)
	if err != nil {
		return err
	}
	// Loading a job again ends it if it is running, so one that has not changed is left alone.
	data := d.render(s, job)[0].Data
	if old, _ := os.ReadFile(path); bytes.Equal(old, data) && d.active(ctx, s, job) {
		return nil
	}
	if err := d.unregister(ctx, s, job); err != nil {
		return err
	}
	if err := replace(path, data); err != nil {
		return err
	}
	if err := tool(ctx, nil, "launchctl", "bootstrap", launchDomain(), path); err != nil {
		return fmt.Errorf("%w; run this while logged in at the Mac's own screen", err)
	}
	return nil
}

func (d launchd) unregister(ctx context.Context, s Setup, job Job) error {
	path, err := agentFile(s, job)
	if err != nil {
		return err
	}
	if d.active(ctx, s, job) {
		if err := tool(ctx, nil, "launchctl", "bootout", launchDomain()+"/"+s.Name(job)); err != nil {
			return err
		}
		// bootout returns before a running job has gone, and until then its label is taken.
		for began := time.Now(); time.Since(began) < 30*time.Second && d.active(ctx, s, job); {
			time.Sleep(200 * time.Millisecond)
		}
	}
	return os.RemoveAll(path)
}

func (launchd) active(ctx context.Context, s Setup, job Job) bool {
	return tool(ctx, nil, "launchctl", "print", launchDomain()+"/"+s.Name(job)) == nil
}
