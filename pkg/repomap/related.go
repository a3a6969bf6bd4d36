package repomap

import (
	"math"
	"path"

	"pawl/pkg/lang"
)

const mostLeaders = 10

// leader is one of the files that match best by themselves. Its pull is 1 for the best, and falls off quickly.
type leader struct {
	file int
	pull float64
}

func (r *Ranking) leaders() (leaders []leader) {
	for _, i := range r.order[:min(len(r.order), mostLeaders)] {
		leaders = append(leaders, leader{i, math.Exp((r.scores[i] - r.scores[r.order[0]]) / 2)})
	}
	return leaders
}

func newColumn(signal Signal, files int) column {
	return column{signal: signal, points: make([]float64, files), from: map[int]int{}}
}

// offer gives a file a share of a leader's pull, unless another leader gave it more.
func (c column) offer(file int, from leader, share float64) {
	if points := from.pull * share; file != from.file && points > c.points[file] {
		c.points[file], c.from[file] = points, from.file
	}
}

func (m *Map) paired(leaders []leader) column {
	c := newColumn(Pair, len(m.files))
	for _, l := range leaders {
		partners := m.partners(l.file)
		for _, i := range partners {
			c.offer(i, l, 1/float64(len(partners)))
		}
	}
	return c
}

// partners finds the tests of a source file, or the source of a test: of those with its name, the nearest.
func (m *Map) partners(of int) (nearest []int) {
	f, best := m.files[of], -1
	for i, other := range m.files {
		isPair := f.class == lang.Source && other.class == lang.Test || f.class == lang.Test && other.class == lang.Source
		if !isPair || other.subject != f.subject {
			continue
		}
		nearness := sharedTerms(f.folder, other.folder)
		if path.Dir(f.path) == path.Dir(other.path) {
			nearness++
		} else if f.blob.language == lang.Go {
			continue
		}
		if nearness > best {
			best, nearest = nearness, nil
		}
		if nearness == best {
			nearest = append(nearest, i)
		}
	}
	return nearest
}

func sharedTerms(a, b bag) (shared int) {
	for i := range a.size() {
		for j := range b.size() {
			if a.at(i) == b.at(j) {
				shared++
			}
		}
	}
	return shared
}

// imported goes by names alone, so the files that an import could mean share its points.
func (m *Map) imported(leaders []leader) column {
	c := newColumn(Import, len(m.files))
	modules := map[term][]int{}
	for i, f := range m.files {
		if f.class == lang.Source {
			modules[f.module] = append(modules[f.module], i)
		}
	}
	for _, l := range leaders {
		imports := m.files[l.file].record.get(linkField)
		for e := range imports.size() {
			module := imports.at(e)
			for _, i := range modules[module] {
				c.offer(i, l, 1/float64(len(modules[module])))
			}
		}
	}
	return c
}
