package schedule

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// systemd keeps a user service and a timer for each job.
type systemd struct{}

func (systemd) render(s Setup, job Job) []File {
	head := fmt.Sprintf("[Unit]\nDescription=Pawl %s for %s/\n\n", job, strings.ReplaceAll(s.Home.Dir(), "%", "%%"))
	service := head + "[Service]\nExecStart=" + execStart(s.Program, s.arguments(job)) + "\n"
	if path := s.Env["PATH"]; path != "" {
		service += "Environment=" + unitQuote("PATH="+path) + "\n"
	}
	// Pawl alone gets the first signal, and ends its agents in good order.
	service += "KillMode=mixed\n"
	timer := head + "[Timer]\n"
	if job == Serve {
		service += "Type=exec\n\n[Install]\nWantedBy=default.target\n"
		timer += fmt.Sprintf("OnCalendar=*:0/%d\n", watchdogMinutes)
	} else {
		service += fmt.Sprintf("Type=oneshot\nTimeoutStartSec=%dmin\n", s.Timetable.LimitMinutes)
		for _, at := range s.Timetable.times(job) {
			timer += fmt.Sprintf("OnCalendar=*-*-* %s:00\n", at)
		}
		timer += "Persistent=true\n"
	}
	timer += "\n[Install]\nWantedBy=timers.target\n"
	return []File{{s.Name(job) + ".service", []byte(service)}, {s.Name(job) + ".timer", []byte(timer)}}
}

func execStart(program string, args []string) string {
	words := append([]string{program}, args...)
	// systemd refuses these in a program's path, but not in an argument.
	if strings.ContainsAny(program, `"'\$`) {
		words = append([]string{"/bin/sh", "-c", `exec "$0" "$@"`}, words...)
	}
	for i, word := range words {
		words[i] = unitQuote(strings.ReplaceAll(word, "$", "$$"))
	}
	return strings.Join(words, " ")
}

func unitQuote(text string) string {
	return `"` + strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%").Replace(text) + `"`
}

func unitDir() (string, error) {
	if dir := os.Getenv("XDG_CONFIG_HOME"); filepath.IsAbs(dir) {
		return filepath.Join(dir, "systemd", "user"), nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".config", "systemd", "user"), err
}

func systemctl(ctx context.Context, args ...string) error {
	if err := tool(ctx, nil, "systemctl", append([]string{"--user"}, args...)...); err != nil {
		return fmt.Errorf("%w; Pawl needs systemd's user manager, so run this from a login of your own, not through su or sudo", err)
	}
	return nil
}

// enabledUnits are those that start by themselves.
func enabledUnits(s Setup, job Job) []string {
	if job == Serve {
		return []string{s.Name(job) + ".timer", s.Name(job) + ".service"}
	}
	return []string{s.Name(job) + ".timer"}
}

func (d systemd) register(ctx context.Context, s Setup, job Job) error {
	dir, err := unitDir()
	if err != nil {
		return err
	}
	if err := WriteFiles(dir, d.render(s, job)); err != nil {
		return err
	}
	// The reload also gives a timer that is already on its new times.
	if err := systemctl(ctx, "daemon-reload"); err != nil {
		return err
	}
	return systemctl(ctx, append([]string{"enable", "--now"}, enabledUnits(s, job)...)...)
}

func (d systemd) unregister(ctx context.Context, s Setup, job Job) error {
	dir, err := unitDir()
	if err != nil {
		return err
	}
	service, timer := filepath.Join(dir, s.Name(job)+".service"), filepath.Join(dir, s.Name(job)+".timer")
	if !exists(service) && !exists(timer) {
		return nil
	}
	disabling := systemctl(ctx, append([]string{"disable", "--now"}, enabledUnits(s, job)...)...)
	if disabling != nil && d.active(ctx, s, job) {
		return disabling
	}
	err = errors.Join(os.RemoveAll(service), os.RemoveAll(timer))
	_ = systemctl(ctx, "daemon-reload") // a manager that is not running has nothing to forget
	return err
}

func (systemd) active(ctx context.Context, s Setup, job Job) bool {
	return systemctl(ctx, "is-active", s.Name(job)+".timer") == nil
}
