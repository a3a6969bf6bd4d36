// Package git is the one place that builds git commands.
//
// Git runs by absolute path, with hooks, fsmonitor and every filter, diff and merge program but standard LFS turned
// off. Repo works on objects and refs. WorkTree fills a folder of Pawl's own. Advance is the only write to a checkout.
package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"pawl/pkg/proc"
)

// Program returns the absolute path of git.
var Program = sync.OnceValues(func() (string, error) {
	path, err := exec.LookPath("git")
	if err != nil {
		return "", fmt.Errorf("git is not on PATH; install git 2.38 or later: %w", err)
	}
	return filepath.Abs(path)
})

// Error is a git command that exited with a failure.
type Error struct {
	Command string
	Exit    int
	Stderr  string
}

func (e *Error) Error() string {
	text := fmt.Sprintf("git %s: %s", e.Command, e.Stderr)
	if strings.Contains(e.Stderr, "git-lfs") && strings.Contains(e.Stderr, "not found") {
		text += "\nThis repo uses Git LFS: install git-lfs and put it on PATH."
	} else if strings.Contains(e.Stderr, "unable to read sha1 file") {
		text += "\nIf this is a partial clone, Pawl needs all its files: run `git fetch --refetch --no-filter` there."
	}
	return text
}

// saidNo reports exit status 1, by which git answers a question with no: no match, no ancestor, no clean merge.
func saidNo(err error) bool {
	failure, ok := errors.AsType[*Error](err)
	return ok && failure.Exit == 1
}

type setting struct{ key, value string }

// runner holds where and how git runs.
type runner struct {
	program string
	dir     string
	env     []string
}

// locating are the variables with which a hook that calls Pawl would point git at something else.
var locating = []string{
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_NAMESPACE", "GIT_PREFIX",
	"GIT_ALTERNATE_OBJECT_DIRECTORIES", "GIT_EXTERNAL_DIFF", "GIT_DIFF_OPTS", "GIT_CONFIG", "GIT_CONFIG_PARAMETERS",
	"GIT_GLOB_PATHSPECS", "GIT_NOGLOB_PATHSPECS", "GIT_ICASE_PATHSPECS",
}

func newRunner(dir string) (runner, error) {
	program, err := Program()
	env := slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains(locating, name)
	})
	env = append(env, "LC_ALL=C", "GIT_OPTIONAL_LOCKS=0", "GIT_TERMINAL_PROMPT=0", "GIT_LITERAL_PATHSPECS=1", "GIT_NO_REPLACE_OBJECTS=1")
	return runner{program: program, dir: dir, env: env}, err
}

func (r runner) with(env ...string) runner {
	r.env = slices.Concat(r.env, env)
	return r
}

func (r runner) in(dir string) runner {
	r.dir = dir
	return r
}

// configured adds settings that outrank every config file. They go by environment, where a key may hold any character.
func (r runner) configured(settings []setting) runner {
	count := 0
	for _, entry := range r.env {
		if value, ok := strings.CutPrefix(entry, "GIT_CONFIG_COUNT="); ok {
			count, _ = strconv.Atoi(value)
		}
	}
	var env []string
	for _, s := range settings {
		env = append(env, fmt.Sprintf("GIT_CONFIG_KEY_%d=%s", count, s.key), fmt.Sprintf("GIT_CONFIG_VALUE_%d=%s", count, s.value))
		count++
	}
	return r.with(append(env, "GIT_CONFIG_COUNT="+strconv.Itoa(count))...)
}

func (r runner) spec(args []string) proc.Spec {
	return proc.Spec{Path: r.program, Args: args, Dir: r.dir, Env: r.env}
}

func (r runner) stream(ctx context.Context, stdin io.Reader, stdout io.Writer, args ...string) error {
	stderr := proc.NewTail(4096)
	spec := r.spec(args)
	spec.Stdin, spec.Stdout, spec.Stderr = stdin, stdout, stderr
	result, err := proc.Plain(ctx, spec)
	switch {
	case err == nil && result.End == proc.Exited && result.Exit == 0:
		return nil
	case ctx.Err() != nil:
		return context.Cause(ctx)
	case err != nil:
		return fmt.Errorf("git %s: %w", args[0], err)
	}
	return &Error{Command: args[0], Exit: result.Exit, Stderr: strings.TrimSpace(stderr.String())}
}

func (r runner) feed(ctx context.Context, stdin string, args ...string) (string, error) {
	var out bytes.Buffer
	err := r.stream(ctx, strings.NewReader(stdin), &out, args...)
	return out.String(), err
}

func (r runner) output(ctx context.Context, args ...string) (string, error) {
	var out bytes.Buffer
	err := r.stream(ctx, nil, &out, args...)
	return out.String(), err
}

func (r runner) run(ctx context.Context, args ...string) error {
	return r.stream(ctx, nil, nil, args...)
}

func asHash(out string, err error) (Hash, error) { return Hash(strings.TrimSpace(out)), err }

// fields splits the output of a command that was given -z.
func fields(out string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, "\x00"), "\x00")
}

func joinFields(items []string) string { return strings.Join(items, "\x00") + "\x00" }
