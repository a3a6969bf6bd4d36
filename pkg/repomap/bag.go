package repomap

import (
	"encoding/binary"
	"math"
	"slices"
)

// bag is the terms of a text, each as four bytes and a count. It is the same bytes in memory and in the cache.
type bag []byte

const entryBytes = 5

func (b bag) size() int { return len(b) / entryBytes }

func (b bag) at(i int) term { return term(binary.LittleEndian.Uint32(b[i*entryBytes:])) }

// tally counts terms. It is an open-addressed table, because a map takes most of the time of indexing.
type tally struct {
	slots  []int32 // a place in terms, plus one
	terms  []term
	counts []int
}

func (t *tally) slot(wanted term) *int32 {
	mask := len(t.slots) - 1
	for i := int(wanted^wanted>>15) & mask; ; i = (i + 1) & mask {
		if at := t.slots[i]; at == 0 || t.terms[at-1] == wanted {
			return &t.slots[i]
		}
	}
}

// find returns a term's place, or -1.
func (t *tally) find(wanted term) int {
	if len(t.terms) == 0 {
		return -1
	}
	return int(*t.slot(wanted)) - 1
}

// add counts a term, and returns its place.
func (t *tally) add(added term) int {
	if len(t.terms)*4 >= len(t.slots) {
		t.slots = make([]int32, max(4096, len(t.slots)*2))
		for i, known := range t.terms {
			*t.slot(known) = int32(i + 1)
		}
	}
	at := t.slot(added)
	if *at == 0 {
		t.terms, t.counts = append(t.terms, added), append(t.counts, 0)
		*at = int32(len(t.terms))
	}
	t.counts[*at-1]++
	return int(*at - 1)
}

// drain appends the tally to a bag, and empties it.
func (t *tally) drain(b bag) bag {
	for i, counted := range t.terms {
		b = append(binary.LittleEndian.AppendUint32(b, uint32(counted)), byte(min(t.counts[i], math.MaxUint8)))
	}
	// In reverse, each term is still found past those that came before it.
	for _, counted := range slices.Backward(t.terms) {
		*t.slot(counted) = 0
	}
	t.terms, t.counts = t.terms[:0], t.counts[:0]
	return b
}

// counter makes bags. It keeps its memory from one to the next.
type counter struct {
	splitter
	tally
}

func (c *counter) addName(name []byte) {
	for _, t := range c.split(name) {
		c.add(t)
	}
}

func (c *counter) addText(text []byte) { eachName(text, c.addName) }
