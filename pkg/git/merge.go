package git

import (
	"context"
	"maps"
	"slices"
	"strings"
)

// Merge returns a commit, in the user's name, that joins other to tip. It needs no checkout, and moves no ref.
func (r *Repo) Merge(ctx context.Context, tip, other Hash, message string) (Hash, error) {
	tree, err := r.mergeTrees(ctx, tip, other)
	if err != nil {
		return "", err
	}
	return r.userCommit(ctx, message, string(tree), "-p", string(tip), "-p", string(other))
}

// Address is a remote, and where it is as the user wrote it.
type Address struct{ Remote, URL string }

// Addresses lists the repo's remotes, origin first.
func (r *Repo) Addresses() []Address {
	var list []Address
	for _, key := range slices.Sorted(maps.Keys(r.config)) {
		rest, isRemote := strings.CutPrefix(key, "remote.")
		if name, isURL := strings.CutSuffix(rest, ".url"); isRemote && isURL {
			at := len(list)
			if name == "origin" {
				at = 0
			}
			list = slices.Insert(list, at, Address{name, r.config[key]})
		}
	}
	return list
}
