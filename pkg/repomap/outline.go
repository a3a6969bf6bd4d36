package repomap

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"pawl/pkg/lang"
	"pawl/pkg/stack"
)

const (
	mostSymbolBytes = 400 // for one file
	// mostRelevant files head an outline, each followed by its tests.
	mostRelevant = 12
	// mostFavoured files go by their rank. Past that, a match says less than a file's place in the project.
	mostFavoured = 100

	relevantHeading = "Likely to matter, best first:\n"
	othersHeading   = "Other files:\n"
)

// Outline lists files with their exported symbols in at most budget bytes: the best matches in order,
// then as many others as fit, and then a count of the rest by folder.
func (r *Ranking) Outline(budget int) string {
	files, relevant := r.outlineOrder()
	if budget < 10*len(relevantHeading+othersHeading) {
		relevant = 0
	} else if relevant > 0 {
		budget -= len(relevantHeading + othersHeading)
	}
	lines := pack(files, budget)
	relevant = min(relevant, len(lines))
	slices.Sort(lines[relevant:])
	best, others := strings.Join(lines[:relevant], ""), strings.Join(lines[relevant:], "")
	rest := summarize(files[len(lines):], budget-len(best)-len(others))
	if best != "" && others != "" {
		others = othersHeading + others
	}
	if best != "" {
		best = relevantHeading + best
	}
	return best + others + rest
}

// outlineOrder puts every file in the order of its claim to room, and says how many are the best matches.
func (r *Ranking) outlineOrder() (files []*file, relevant int) {
	placed := make([]bool, len(r.files))
	place := func(indexes ...int) {
		for _, i := range indexes {
			if !placed[i] {
				placed[i], files = true, append(files, r.files[i])
			}
		}
	}
	for _, i := range r.order[:min(len(r.order), mostRelevant)] {
		place(i)
		partners := r.partners(i)
		place(partners[:min(len(partners), 2)]...)
	}
	relevant = len(files)
	general := r.byProminence()
	for _, i := range general {
		if !isFrontDoor(r.files[i].path) {
			break
		}
		place(i)
	}
	place(r.order[:min(len(r.order), mostFavoured)]...)
	place(general...)
	return files, relevant
}

func isFrontDoor(file string) bool {
	return !strings.Contains(file, "/") && (stack.IsManifest(file) || strings.HasPrefix(strings.ToLower(file), "readme"))
}

// byProminence orders the files by how much they tell of the project as a whole.
func (m *Map) byProminence() []int {
	const worst = 127
	var tiers [worst + 1][]int
	inFolder := map[string]int{}
	for i, f := range m.files {
		// Later files of a folder count for less, so that one large folder does not crowd out the rest.
		folder, _ := path.Split(f.path)
		inFolder[folder]++
		tier := 2*strings.Count(folder, "/") + min(inFolder[folder], 30)
		if isFrontDoor(f.path) {
			tier = 0
		} else if f.class != lang.Source {
			tier += 20
		}
		tiers[min(tier, worst)] = append(tiers[min(tier, worst)], i)
	}
	return slices.Concat(tiers[:]...)
}

// pack returns a line for each of the first files.
func pack(files []*file, budget int) (lines []string) {
	names := 0
	for _, f := range files {
		names += len(f.path) + 1
	}
	// While bare names take under half of the budget, every file is listed and symbols share the rest.
	listAll, room := names <= budget/2, budget*3/4
	if listAll {
		room = budget - names
	}
	for _, f := range files {
		if !listAll {
			if room <= len(f.path) {
				break
			}
			room -= len(f.path) + 1
		}
		symbols := ""
		if f.class != lang.Test {
			symbols = listSymbols(f.record.exports(), min(room, mostSymbolBytes))
		}
		room -= len(symbols)
		lines = append(lines, f.path+symbols+"\n")
	}
	return lines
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
func summarize(files []*file, room int) string {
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
		isDeeper := false
		for _, f := range files {
			folder := folderAt(f.path, depth)
			counts[folder]++
			isDeeper = isDeeper || strings.Contains(strings.TrimPrefix(f.path, folder), "/")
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
		if best = text; !isDeeper {
			break
		}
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
