// Package repomap tells a model what a repository already holds: its files and their exported symbols, within a budget.
package repomap

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
)

// Source is the files of one tree.
type Source interface {
	// Paths lists the regular files, slash-separated.
	Paths() []string
	// Read returns a file's content. It may return nil for one that is too large to be worth reading.
	Read(ctx context.Context, path string) ([]byte, error)
}

const (
	maxReads       = 400 // bounds the time, whatever the budget
	maxSymbolBytes = 400 // for one file
)

// Outline lists files with their symbols in at most budgetBytes. Paths that match the hint's words come first;
// what does not fit is summed up by folder.
func Outline(ctx context.Context, src Source, budgetBytes int, hint string) (string, error) {
	files := rank(src.Paths(), hint)
	names := 0
	for _, file := range files {
		names += len(file) + 1
	}
	// While bare names take under half of the budget, every file is listed and symbols share the rest.
	listAll, room := names <= budgetBytes/2, budgetBytes*3/4
	if listAll {
		room = budgetBytes - names
	}
	var lines []string
	used, reads := 0, 0
	for _, file := range files {
		if !listAll {
			if room <= len(file) {
				break
			}
			room -= len(file) + 1
		}
		symbols := ""
		if room > 16 && reads < maxReads && hasSymbols(file) && !isTest(file) {
			reads++
			data, err := src.Read(ctx, file)
			if err = cmp.Or(err, ctx.Err()); err != nil {
				return "", fmt.Errorf("cannot outline %s: %w", file, err)
			}
			symbols = listSymbols(Symbols(file, data), min(room, maxSymbolBytes))
		}
		room -= len(symbols)
		used += len(file) + len(symbols) + 1
		lines = append(lines, file+symbols+"\n")
	}
	slices.Sort(lines)
	return strings.Join(lines, "") + summarize(files[len(lines):], budgetBytes-used), nil
}

func listSymbols(symbols []string, room int) string {
	const more = ", ..."
	list, separator := "", ": "
	for _, symbol := range symbols {
		if len(list)+len(separator)+len(symbol)+len(more) > room {
			if list != "" {
				list += more
			}
			break
		}
		list, separator = list+separator+symbol, ", "
	}
	return list
}

// summarize counts files by folder, as deep as fits.
func summarize(files []string, room int) string {
	if len(files) == 0 {
		return ""
	}
	best := fmt.Sprintf("Not listed: %d more files\n", len(files))
	if len(best) > room {
		return ""
	}
	heading := best
	for depth := 1; depth <= 6; depth++ {
		counts := map[string]int{}
		for _, file := range files {
			counts[folderAt(file, depth)]++
		}
		lines := make([]string, 0, len(counts))
		for folder, count := range counts {
			lines = append(lines, fmt.Sprintf("%s (%d)\n", folder, count))
		}
		slices.Sort(lines)
		text := heading + strings.Join(lines, "")
		if len(text) > room {
			if depth == 1 {
				return text[:strings.LastIndexByte(text[:room], '\n')+1]
			}
			break
		}
		best = text
	}
	return best
}

func folderAt(file string, depth int) string {
	end := 0
	for range depth {
		end += strings.IndexByte(file[end:], '/') + 1
	}
	return cmp.Or(file[:end], "./")
}
