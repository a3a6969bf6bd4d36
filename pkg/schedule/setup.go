package schedule

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"pawl/pkg/config"
	"pawl/pkg/internal/textfile"
	"pawl/pkg/proc"
)

// Setup is one home's schedule. Install keeps it in the home, for the jobs and for Results.
type Setup struct {
	Home config.Home `json:"home"`
	// OS is windows, linux or darwin.
	OS string `json:"os"`
	// Program is the absolute path of pawl.
	Program   string    `json:"program"`
	Timetable Timetable `json:"timetable"`
	Serve     bool      `json:"serve"`
	// Account is whose Windows tasks these are. With RunAs it is not the installer's, and needs Password.
	Account  string `json:"account,omitempty"`
	RunAs    bool   `json:"run_as,omitempty"`
	Password string `json:"-"`
	// Env is what the installing shell knew about where tools are. It holds no secret.
	Env map[string]string `json:"env"`
	At  time.Time         `json:"at"`
}

// File is one definition for the scheduler.
type File struct {
	Name string
	Data []byte
}

// Text is the file for people to read.
func (f File) Text() string {
	decoded, _ := textfile.Decode(f.Data) // it was made from text
	return textfile.Normalize(decoded.Text)
}

// scheduler is one system's. Each change may be repeated.
type scheduler interface {
	render(s Setup, job Job) []File
	register(ctx context.Context, s Setup, job Job) error
	// unregister does nothing if the job is not there.
	unregister(ctx context.Context, s Setup, job Job) error
	// active reports whether the scheduler will start the job.
	active(ctx context.Context, s Setup, job Job) bool
}

func (s Setup) scheduler() (scheduler, error) {
	switch s.OS {
	case "windows":
		return taskScheduler{}, nil
	case "linux":
		return systemd{}, nil
	case "darwin":
		return launchd{}, nil
	}
	return nil, fmt.Errorf("there is no schedule for %q; the systems are windows, linux and darwin", s.OS)
}

// Jobs lists the jobs of this setup.
func (s Setup) Jobs() []Job {
	return slices.DeleteFunc(slices.Clone(Jobs), func(job Job) bool { return job == Serve && !s.Serve })
}

// Name is what the scheduler calls a job.
func (s Setup) Name(job Job) string { return "pawl-" + s.Home.ID() + "-" + string(job) }

func (s Setup) arguments(job Job) []string {
	return []string{"schedule", "job", string(job), "--home", s.Home.Dir()}
}

// Check refuses a setup that its scheduler could not carry out as written.
func (s Setup) Check() error {
	if _, err := s.scheduler(); err != nil {
		return err
	}
	if s.RunAs && s.OS != "windows" {
		return fmt.Errorf("--run-as is for Windows; here a schedule belongs to whoever installs it, so log in as %s and run `pawl schedule install`", s.Account)
	}
	for _, text := range []string{s.Home.Dir(), s.Program, s.Account, s.Env["PATH"]} {
		if !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
			return fmt.Errorf("%q holds a character that a scheduler's file cannot; rename it", text)
		}
		if s.OS == "windows" && text != s.Env["PATH"] && expandsOnWindows(text) {
			return fmt.Errorf("%s holds what Task Scheduler would replace as a variable; rename the folder", text)
		}
	}
	return nil
}

// Files returns what Install would register.
func (s Setup) Files() ([]File, error) {
	if err := s.Check(); err != nil {
		return nil, err
	}
	system, err := s.scheduler()
	var files []File
	for _, job := range s.Jobs() {
		files = append(files, system.render(s, job)...)
	}
	return files, err
}

// WriteFiles puts definitions in a folder.
func WriteFiles(dir string, files []File) error {
	for _, file := range files {
		if err := replace(filepath.Join(dir, file.Name), file.Data); err != nil {
			return err
		}
	}
	return nil
}

// Install registers the jobs, in place of any that this home had. A first install that fails leaves nothing behind.
func (s Setup) Install(ctx context.Context) error {
	if err := s.Check(); err != nil {
		return err
	}
	before, had := Installed(s.Home)
	if had && before.Timetable == s.Timetable {
		s.At = before.At // or a repeat would hide a missed job
	}
	// First, as a job may start the moment it is registered.
	if err := save(setupFile(s.Home), s); err != nil {
		return err
	}
	err := s.change(ctx, s.Jobs())
	if err != nil && had {
		_ = save(setupFile(s.Home), before)
	} else if err != nil {
		_ = s.change(context.WithoutCancel(ctx), nil)
		_ = os.RemoveAll(stateDir(s.Home))
	}
	return err
}

// Remove unregisters the home's jobs and forgets their results. It needs only Home and OS, and keeps all data.
func (s Setup) Remove(ctx context.Context) error {
	if err := s.change(ctx, nil); err != nil {
		return err
	}
	if err := os.Remove(setupFile(s.Home)); err != nil && !errors.Is(err, os.ErrNotExist) {
		return err
	}
	// Windows keeps the files of a job that is still running.
	_ = os.RemoveAll(stateDir(s.Home))
	return nil
}

// change leaves the wanted jobs registered, and no others.
func (s Setup) change(ctx context.Context, wanted []Job) error {
	system, err := s.scheduler()
	if err != nil {
		return err
	}
	for _, job := range Jobs {
		if !slices.Contains(wanted, job) {
			err = errors.Join(err, system.unregister(ctx, s, job))
		} else if err := system.register(ctx, s, job); err != nil {
			return err
		}
	}
	return err
}

// Active asks the scheduler whether it will start a job.
func (s Setup) Active(ctx context.Context, job Job) bool {
	system, err := s.scheduler()
	return err == nil && system.active(ctx, s, job)
}

// tool runs one of the system's programs. Its error leaves the arguments out, as one may be a password.
func tool(ctx context.Context, env []string, program string, args ...string) error {
	output := proc.NewTail(2000)
	result, err := proc.Plain(ctx, proc.Spec{
		Path: program, Args: args, Env: append(os.Environ(), env...), Stdout: output, Stderr: output, Timeout: 2 * time.Minute,
	})
	if err == nil && result.Exit != 0 {
		err = fmt.Errorf("%s %s with status %d: %s", program, result.End, result.Exit, strings.TrimSpace(output.String()))
	}
	return err
}
