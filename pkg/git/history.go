package git

import (
	"bytes"
	"context"
	"encoding/hex"
	"errors"
	"runtime"
	"strconv"
	"strings"
)

// Step is a commit together with its one parent.
type Step struct {
	Commit, Parent Hash
	Subject        string
}

// History lists up to limit commits that lead to tip, the newest first. Merges and first commits are left out.
func (r *Repo) History(ctx context.Context, tip Hash, limit int) ([]Step, error) {
	out, err := r.git.output(ctx, "rev-list", "--min-parents=1", "--max-parents=1", "--no-commit-header", "--format=%H %P %s",
		"--max-count="+strconv.Itoa(limit), string(tip), "--")
	var steps []Step
	for line := range strings.Lines(out) {
		commit, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		parent, subject, _ := strings.Cut(rest, " ")
		steps = append(steps, Step{Hash(commit), Hash(parent), subject})
	}
	return steps, err
}

// Folder lists what one folder of a commit holds, by bare name, and starts no process. The top folder is ".".
func (r *Repo) Folder(ctx context.Context, commit Hash, folder string) ([]Entry, error) {
	if folder == "." {
		folder = ""
	}
	id, err := r.Lookup(ctx, string(commit)+":"+folder)
	var tree []byte
	if err == nil {
		tree, err = r.Read(ctx, string(id)+"^{tree}")
	}
	if errors.Is(err, ErrMissing) {
		return nil, nil
	}
	var entries []Entry
	for size := len(id) / 2; len(tree) > size; {
		head, rest, _ := bytes.Cut(tree, []byte{0})
		mode, name, _ := strings.Cut(string(head), " ")
		entries, tree = append(entries, Entry{Path: name, Mode: Mode(mode), Hash: Hash(hex.EncodeToString(rest[:size]))}), rest[size:]
	}
	return entries, err
}

// CheckedOut returns a file's bytes as a checkout of commit would write them: with its line endings converted
// and an LFS pointer replaced. It starts no process in a repo that converts nothing.
func (r *Repo) CheckedOut(ctx context.Context, commit Hash, file Entry) ([]byte, error) {
	data, err := r.Read(ctx, string(file.Hash))
	if err != nil {
		return nil, err
	}
	attributes, _ := r.Read(ctx, string(commit)+":.gitattributes")
	converts := runtime.GOOS == "windows" || r.enabled("core.autocrlf") || r.config["core.eol"] == "crlf" ||
		bytes.Contains(attributes, []byte("crlf")) || bytes.HasPrefix(data, []byte("version https://git-lfs"))
	if !converts {
		return data, nil
	}
	out, err := r.git.output(ctx, "cat-file", "--filters", "--path="+file.Path, string(file.Hash))
	return []byte(out), err
}
