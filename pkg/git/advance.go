package git

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"pawl/pkg/plain"
)

// ErrMoved means that the branch was no longer where the caller saw it.
var ErrMoved = errors.New("the branch has moved")

// BusyError means that the user's own work is in the way of a fast-forward. Nothing was changed.
type BusyError struct{ Dir, Cause string }

func (e *BusyError) Error() string { return fmt.Sprintf("in %s, %s", e.Dir, e.Cause) }

// lockPatience is how long a landing waits for another git to let go of the index.
const lockPatience = 3 * time.Second

// Move is a fast-forward of a branch from one commit to a descendant.
type Move struct {
	Branch   string
	From, To Hash
	// Adopt stages those of the user's uncommitted files that are exactly what To holds, so that they are not in the way.
	Adopt bool
}

// Advance fast-forwards a branch, along with whichever worktree has it checked out.
// It changes nothing when that would touch a file that the user has edited, staged, deleted, created or ignored.
func (r *Repo) Advance(ctx context.Context, move Move) error {
	// Cut short, a fast-forward would leave the user a lock and half an update.
	ctx = context.WithoutCancel(ctx)
	for deadline := time.Now().Add(lockPatience); ; time.Sleep(25 * time.Millisecond) {
		err := r.advance(ctx, move)
		failure, failed := errors.AsType[*Error](err)
		if !failed {
			return err
		}
		if tip, err := r.Tip(ctx, move.Branch); err == nil && tip != move.From {
			return ErrMoved
		}
		if !strings.Contains(failure.Stderr, ".lock") {
			return err
		}
		if time.Now().After(deadline) {
			return &BusyError{Dir: r.Dir, Cause: "another git holds a lock: " + plain.FirstLine(failure.Stderr)}
		}
	}
}

func (r *Repo) advance(ctx context.Context, move Move) error {
	branch, from, to := move.Branch, move.From, move.To
	changes, err := r.Changes(ctx, from, to)
	if err != nil {
		return err
	}
	dir, err := r.checkoutOf(ctx, branch)
	if err != nil {
		return err
	}
	if dir == "" {
		return r.git.run(ctx, "update-ref", "-m", "pawl: fast-forward", "refs/heads/"+branch, string(to), string(from))
	}
	if err := r.refuseDeleted(ctx, dir, changes); err != nil {
		return err
	}
	if move.Adopt {
		if err := r.adopt(ctx, dir, changes); err != nil {
			return err
		}
	}
	// Merge alone would move a branch that the user has just switched to.
	if head, err := r.git.in(dir).output(ctx, "symbolic-ref", "-q", "HEAD"); err != nil && !saidNo(err) {
		return err
	} else if strings.TrimSpace(head) != "refs/heads/"+branch {
		return ErrMoved
	}
	// It would also accept a branch that they have just moved back, and restore what they dropped.
	if tip, err := r.Tip(ctx, branch); err != nil || tip != from {
		return errors.Join(err, ErrMoved)
	}
	err = r.git.in(dir).with("GIT_REFLOG_ACTION=pawl").run(ctx, "merge", "-q", "--ff-only", "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures", string(to))
	if failure, ok := errors.AsType[*Error](err); ok {
		if files := filesInTheWay(failure.Stderr); files != nil {
			return &BusyError{Dir: dir, Cause: "your uncommitted work is in the way: " + strings.Join(files, ", ")}
		}
		if strings.Contains(failure.Stderr, "unmerged files") {
			return &BusyError{Dir: dir, Cause: "you have conflicts to resolve"}
		}
	}
	if err != nil {
		return err
	}
	// Merge moves whichever branch is checked out at that instant, so success is read from the branch itself.
	tip, err := r.Tip(ctx, branch)
	if err != nil || tip == to {
		return err
	}
	if landed, err := r.IsAncestor(ctx, to, tip); err != nil || landed {
		return err
	}
	return ErrMoved
}

// refuseDeleted covers the one overlap that merge lets through: it would bring back a file that the user has deleted.
func (r *Repo) refuseDeleted(ctx context.Context, dir string, changes []Change) error {
	var absent []string
	for _, c := range changes {
		if _, err := os.Lstat(filepath.Join(dir, c.Path)); c.Old != "" && c.New != "" && errors.Is(err, fs.ErrNotExist) {
			absent = append(absent, c.Path)
		}
	}
	if absent == nil {
		return nil
	}
	// A file outside a sparse checkout is absent too, but not deleted.
	out, err := r.git.in(dir).output(ctx, append([]string{"ls-files", "-z", "-d", "--"}, absent...)...)
	if err != nil || out == "" {
		return err
	}
	return &BusyError{Dir: dir, Cause: "you have deleted " + strings.Join(fields(out), ", ") + " and not committed that"}
}

// adopt changes no file, and leaves alone a path of which the user has staged some other version.
func (r *Repo) adopt(ctx context.Context, dir string, changes []Change) error {
	git := r.git.in(dir)
	for _, c := range changes {
		staged, _ := asHash(git.output(ctx, "rev-parse", "-q", "--verify", ":0:"+c.Path))
		var onDisk Hash
		if _, err := os.Lstat(filepath.Join(dir, c.Path)); err == nil {
			if onDisk, err = asHash(git.output(ctx, "hash-object", "--", c.Path)); err != nil {
				continue
			}
		}
		if staged == c.Old && onDisk == c.New {
			if err := git.run(ctx, "update-index", "--add", "--remove", "--", c.Path); err != nil {
				return err
			}
		}
	}
	return nil
}

// filesInTheWay reads the files from merge's refusal, which lists them after a tab.
func filesInTheWay(stderr string) []string {
	var files []string
	for line := range strings.Lines(stderr) {
		if strings.HasPrefix(line, "\t") || strings.HasPrefix(line, "  ") {
			files = append(files, strings.TrimSpace(line))
		}
	}
	return files
}
