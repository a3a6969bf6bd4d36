package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/user"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pawl/pkg/agent"
	"pawl/pkg/agent/drivers"
	"pawl/pkg/config"
	"pawl/pkg/schedule"
)

// ScheduleOptions are the choices of `schedule install` and `schedule print`.
type ScheduleOptions struct {
	// OS is this one if empty.
	OS    string
	Serve bool
	RunAs string
}

// ScheduleSetup describes the schedule that the configuration asks for. It changes nothing.
func (a *App) ScheduleSetup(options ScheduleOptions) (schedule.Setup, error) {
	s := schedule.Setup{
		Home: a.Config.Home, OS: cmp.Or(options.OS, runtime.GOOS), Timetable: schedule.TimetableOf(a.Config.System),
		Serve: options.Serve, Account: options.RunAs, RunAs: options.RunAs != "", At: time.Now(),
	}
	var err error
	if s.Program, err = ownPath(); err != nil {
		return s, err
	}
	if me, err := user.Current(); err == nil && !s.RunAs {
		s.Account = me.Username
	}
	// Another account has its own tools and logins.
	if !s.RunAs {
		if s.Env, err = schedule.CaptureEnv(); err != nil {
			return s, err
		}
	}
	if err := s.Check(); err != nil {
		return s, Usagef("%v", err)
	}
	return s, nil
}

// ownPath prefers the name on PATH, which a package manager keeps when it upgrades the file behind it.
func ownPath() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if named, err := agent.LookPath("pawl"); err == nil {
		selfInfo, _ := os.Stat(self)
		if namedInfo, _ := os.Stat(named); os.SameFile(selfInfo, namedInfo) {
			return named, nil
		}
	}
	return self, nil
}

// InstallSchedule registers a setup's jobs.
func (a *App) InstallSchedule(ctx context.Context, s schedule.Setup) error {
	if strings.Contains(s.Program, string(filepath.Separator)+"go-build") {
		return Usagef("%s was made by `go run` and will not last; install Pawl with `go install ./cmd/pawl`, and run that", s.Program)
	}
	if _, err := schedule.ReadEnvFile(s.Home); err != nil {
		return err
	}
	if err := s.Install(ctx); err != nil {
		return err
	}
	return schedule.KeepTopic(s.Home, a.Config.System.Notify.Ntfy)
}

// RemoveSchedule unregisters a home's jobs, and keeps its data. It needs no valid configuration.
func RemoveSchedule(ctx context.Context, home config.Home) error {
	return schedule.Setup{Home: home, OS: runtime.GOOS}.Remove(ctx)
}

// Schedule is how a home's schedule stands.
type Schedule struct {
	Installed bool           `json:"installed"`
	Jobs      []ScheduledJob `json:"jobs"`
	// Problems say what will keep a job from working, each with its mend.
	Problems []string `json:"problems"`
}

// ScheduledJob is one job, with its last result.
type ScheduledJob struct {
	schedule.Result
	Name string `json:"name"`
	When string `json:"when"`
	// Active is the scheduler's word that it will start the job.
	Active bool `json:"active"`
}

// ScheduleStatus asks the system's scheduler about a home's jobs. It needs no valid configuration.
func ScheduleStatus(ctx context.Context, home config.Home) Schedule {
	setup, installed := schedule.Installed(home)
	status := Schedule{Installed: installed, Jobs: []ScheduledJob{}, Problems: []string{}}
	for _, result := range schedule.Results(home) {
		job := ScheduledJob{Result: result}
		if installed {
			job.Name, job.When, job.Active = setup.Name(job.Job), setup.Timetable.Describe(job.Job), setup.Active(ctx, job.Job)
		}
		status.Jobs = append(status.Jobs, job)
	}
	if !installed {
		return status
	}
	const again = "; run `pawl schedule install` again"
	if slices.ContainsFunc(status.Jobs, func(job ScheduledJob) bool { return !job.Active }) {
		status.Problems = append(status.Problems, "the system's scheduler does not list every job"+again)
	}
	if _, err := os.Stat(setup.Program); err != nil {
		status.Problems = append(status.Problems, "the jobs start "+setup.Program+", which is gone"+again)
	}
	cfg, err := config.Load(home)
	if err != nil {
		status.Problems = append(status.Problems, err.Error())
		return status
	}
	if schedule.TimetableOf(cfg.System) != setup.Timetable {
		status.Problems = append(status.Problems, "schedule, work_hours or timeouts.run has changed in system.yaml"+again)
	}
	status.Problems = append(status.Problems, lackingVariables(setup, cfg)...)
	status.Problems = append(status.Problems, lackingPrograms(setup, cfg)...)
	return status
}

func lackingVariables(setup schedule.Setup, cfg *config.Config) []string {
	lacking, err := setup.Lacking(cfg)
	if err != nil {
		return []string{err.Error()}
	}
	if lacking == nil {
		return nil
	}
	return []string{fmt.Sprintf("a job does not see your shell's variables, so it will lack %s; write each as NAME=value in %s, and let only your account read that file",
		strings.Join(lacking, ", "), schedule.EnvFile(setup.Home))}
}

// lackingPrograms checks git and each agent against the PATH that was recorded.
func lackingPrograms(setup schedule.Setup, cfg *config.Config) (problems []string) {
	if setup.RunAs {
		return nil
	}
	gitPath, err := agent.LookPath("git")
	paths := []string{gitPath}
	for _, name := range slices.Sorted(maps.Keys(cfg.Drivers.Agents)) {
		entry := cfg.Drivers.Agents[name]
		member, newErr := drivers.New(name, entry)
		if newErr != nil || member.Capabilities().Handoff {
			continue
		}
		path, lookErr := member.Program()
		if err = errors.Join(err, lookErr); !slices.Contains(entry.Command, path) {
			paths = append(paths, path)
		}
	}
	if err != nil {
		problems = strings.Split(err.Error(), "\n")
	}
	for _, path := range paths {
		onPath := func(folder string) bool { return filepath.Clean(folder) == filepath.Dir(path) }
		if path != "" && !slices.ContainsFunc(filepath.SplitList(setup.Env["PATH"]), onPath) {
			problems = append(problems, path+" was not on PATH when the jobs were installed; run `pawl schedule install` again")
		}
	}
	return problems
}
