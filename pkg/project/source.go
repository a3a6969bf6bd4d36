package project

import (
	"context"

	"pawl/pkg/git"
)

// largestSource is the size past which a file is taken to be data, or generated.
const largestSource = 512 << 10

// source is a commit's files, for package repomap.
type source struct {
	repo  *git.Repo
	paths []string
	blobs map[string]git.Hash
}

func newSource(repo *git.Repo, entries []git.Entry) *source {
	s := &source{repo: repo, blobs: make(map[string]git.Hash, len(entries))}
	for _, entry := range entries {
		if entry.Mode == git.Regular || entry.Mode == git.Executable {
			s.paths, s.blobs[entry.Path] = append(s.paths, entry.Path), entry.Hash
		}
	}
	return s
}

func (s *source) Paths() []string { return s.paths }

func (s *source) Read(ctx context.Context, path string) ([]byte, error) {
	blob := string(s.blobs[path])
	if size, err := s.repo.Size(ctx, blob); err != nil || size > largestSource {
		return nil, err
	}
	return s.repo.Read(ctx, blob)
}
