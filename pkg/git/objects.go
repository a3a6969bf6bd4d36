package git

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"sync"

	"pawl/pkg/proc"
)

// ErrMissing means that a name leads to no object.
var ErrMissing = errors.New("no such git object")

// objectReader answers from one long-lived cat-file, so that a look-up starts no process.
type objectReader struct {
	git  runner
	mu   sync.Mutex
	pipe *proc.Pipe
	out  *bufio.Reader
}

type object struct {
	hash Hash
	size int64
	data []byte
}

func (o *objectReader) ask(ctx context.Context, verb, name string) (object, error) {
	if ctx.Err() != nil {
		return object{}, context.Cause(ctx)
	}
	if name == "" || strings.ContainsAny(name, "\n\x00") {
		return object{}, fmt.Errorf("%q: %w", name, ErrMissing)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pipe == nil {
		pipe, err := proc.Start(o.git.spec([]string{"cat-file", "--batch-command"}))
		if err != nil {
			return object{}, err
		}
		o.pipe, o.out = pipe, bufio.NewReader(pipe.Stdout)
	}
	found, err := o.exchange(verb, name)
	if err != nil && !errors.Is(err, ErrMissing) {
		_ = o.pipe.Close()
		o.pipe = nil
		err = fmt.Errorf("git cat-file %s (Pawl needs git 2.38 or later): %w", name, err)
	}
	return found, err
}

func (o *objectReader) exchange(verb, name string) (object, error) {
	if _, err := fmt.Fprintf(o.pipe.Stdin, "%s %s\n", verb, name); err != nil {
		return object{}, err
	}
	line, err := o.out.ReadString('\n')
	if err != nil {
		return object{}, err
	}
	header := strings.Fields(line)
	size, sizeErr := strconv.ParseInt(header[len(header)-1], 10, 64)
	if sizeErr != nil {
		return object{}, fmt.Errorf("%s: %w", name, ErrMissing)
	}
	found := object{hash: Hash(header[0]), size: size}
	if verb == "contents" {
		found.data = make([]byte, size+1)
		_, err = io.ReadFull(o.out, found.data)
		found.data = found.data[:size]
	}
	return found, err
}

func (o *objectReader) close() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.pipe != nil {
		_ = o.pipe.Close()
		o.pipe = nil
	}
}

// Read returns an object's contents, given its id or "commit:path". Check Size first where it may be huge.
func (r *Repo) Read(ctx context.Context, name string) ([]byte, error) {
	found, err := r.objects.ask(ctx, "contents", name)
	return found.data, err
}

// Size returns an object's length in bytes.
func (r *Repo) Size(ctx context.Context, name string) (int64, error) {
	found, err := r.objects.ask(ctx, "info", name)
	return found.size, err
}

// Lookup returns the id of any object, given its id or "commit:path", or ErrMissing.
func (r *Repo) Lookup(ctx context.Context, name string) (Hash, error) {
	found, err := r.objects.ask(ctx, "info", name)
	return found.hash, err
}

// TreeOf returns a commit's tree.
func (r *Repo) TreeOf(ctx context.Context, commit Hash) (Hash, error) {
	return r.Lookup(ctx, string(commit)+"^{tree}")
}

// Resolve returns the commit that a revision names, or ErrMissing.
func (r *Repo) Resolve(ctx context.Context, revision string) (Hash, error) {
	return r.Lookup(ctx, revision+"^{commit}")
}

// WriteBlob stores bytes as they are.
func (r *Repo) WriteBlob(ctx context.Context, data []byte) (Hash, error) {
	return asHash(r.git.feed(ctx, string(data), "hash-object", "-w", "--no-filters", "--stdin"))
}
