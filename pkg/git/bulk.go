package git

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io"
	"strconv"
	"strings"
)

// each runs a command on a list of objects, and has its output read while it is written.
func (r runner) each(ctx context.Context, ids []Hash, read func(*bufio.Reader) error, args ...string) error {
	if len(ids) == 0 {
		return nil
	}
	var list strings.Builder
	for _, id := range ids {
		list.WriteString(string(id) + "\n")
	}
	out, in := io.Pipe()
	ended := make(chan error, 1)
	go func() {
		err := r.stream(ctx, strings.NewReader(list.String()), in, args...)
		_ = in.Close()
		ended <- err
	}()
	err := read(bufio.NewReaderSize(out, 64<<10))
	_, _ = io.Copy(io.Discard, out)
	return cmp.Or(<-ended, err)
}

// EachBlob streams blobs through one process. use gets a blob's place in ids, its size and at most limit bytes of it,
// which are valid until use returns. A blob that the repo lacks is passed over.
func (r *Repo) EachBlob(ctx context.Context, ids []Hash, limit int, use func(i, size int, head []byte)) error {
	return r.git.each(ctx, ids, func(out *bufio.Reader) error {
		buffer := make([]byte, limit)
		for i := range ids {
			header, err := out.ReadString('\n')
			if err != nil {
				return err
			}
			size, err := strconv.Atoi(header[strings.LastIndexByte(header, ' ')+1 : len(header)-1])
			if err != nil {
				continue
			}
			head := buffer[:min(size, limit)]
			if _, err := io.ReadFull(out, head); err != nil {
				return err
			}
			if _, err := out.Discard(size - len(head) + 1); err != nil {
				return err
			}
			use(i, size, head)
		}
		return nil
	}, "cat-file", "--batch", "--buffer")
}

// Touch is a commit's message, with the paths that it changed.
type Touch struct {
	Commit  Hash
	Message string
	Paths   []string
}

// EachTouch streams commits that have one parent each through one process. It reads no blob.
func (r *Repo) EachTouch(ctx context.Context, commits []Hash, use func(Touch)) error {
	return r.git.each(ctx, commits, func(out *bufio.Reader) error {
		var touch Touch
		for isPath := false; ; {
			field, err := out.ReadString(0)
			field = strings.TrimSuffix(field, "\x00")
			switch {
			case isPath && err == nil:
				touch.Paths, isPath = append(touch.Paths, field), false
				continue
			case strings.HasPrefix(strings.TrimPrefix(field, "\n"), ":") && err == nil:
				isPath = true
				continue
			case err != nil && !errors.Is(err, io.EOF):
				return err
			case touch.Commit != "":
				use(touch)
			}
			if errors.Is(err, io.EOF) {
				return nil
			}
			id, message, _ := strings.Cut(field, " ")
			touch = Touch{Commit: Hash(id), Message: message}
		}
	}, "diff-tree", "--stdin", "--always", "-r", "-z", "--raw", "--no-renames", "--format=%H %B")
}
