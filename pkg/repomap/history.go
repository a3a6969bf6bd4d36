package repomap

import (
	"math"
	"slices"
)

// past is a map's history, in terms of the files that it still has.
type past struct {
	*Map
	// touched lists the files of each commit.
	touched [][]int
}

func (m *Map) past() past {
	places := map[term]int{}
	for _, commit := range m.history {
		paths := commit.get(linkField)
		for e := range paths.size() {
			places[paths.at(e)] = -1
		}
	}
	for i, f := range m.files {
		if _, touched := places[f.id]; touched {
			places[f.id] = i
		}
	}
	p := past{m, make([][]int, len(m.history))}
	for age, commit := range m.history {
		paths := commit.get(linkField)
		for e := range paths.size() {
			if id := paths.at(e); places[id] >= 0 {
				p.touched[age] = append(p.touched[age], places[id])
			}
		}
	}
	return p
}

// alike favours the files of the commits whose messages are most like the query.
func (p past) alike(q *query) []float64 {
	likeness := scaled(q.match(len(p.history), func(age int) bag { return p.history[age].get(textField) }).score(q))
	points := make([]float64, len(p.files))
	for age, files := range p.touched {
		// The cube keeps many faint likenesses from outweighing one close one.
		share := likeness[age] * likeness[age] * likeness[age] / math.Sqrt(float64(len(files)))
		for _, i := range files {
			points[i] += share
		}
	}
	for i := range points {
		points[i] = math.Sqrt(points[i])
	}
	return points
}

// together gives each file the share of a leader's commits that changed it too.
func (p past) together(leaders []leader) column {
	c := newColumn(CoChange, len(p.files))
	for _, l := range leaders {
		// Starting at two keeps a single shared commit from looking like a rule.
		commits, shared := 2.0, map[int]float64{}
		for _, files := range p.touched {
			if slices.Contains(files, l.file) {
				commits++
				for _, i := range files {
					shared[i]++
				}
			}
		}
		for i, count := range shared {
			c.offer(i, l, count/commits)
		}
	}
	return c
}
