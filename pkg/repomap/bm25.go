package repomap

import "math"

// BM25's usual constants: how soon repeats stop counting, and how much length counts against a document.
const (
	saturation    = 1.2
	lengthPenalty = 0.75
)

// matches is where a query's terms occur in some documents.
type matches struct {
	query *query
	// found holds the matches of each document in turn, and ends says where each document's end.
	found   []match
	ends    []int
	lengths []int
	// holders counts the documents that have each term.
	holders []int
}

type match struct{ term, count uint16 }

// match reads n documents once. A term may be in a bag more than once.
func (q *query) match(n int, document func(i int) bag) *matches {
	m := &matches{query: q, ends: make([]int, n), lengths: make([]int, n), holders: make([]int, len(q.terms))}
	// Nearly every term of a document is not the query's, and this says so at a glance.
	var maybe [1 << 16]bool
	for _, t := range q.terms {
		maybe[uint16(t)] = true
	}
	latest := make([]int, len(q.terms))
	for i := range n {
		length, start := 0, len(m.found)
		for b := document(i); len(b) >= entryBytes; b = b[entryBytes:] {
			t, count := b.at(0), uint16(b[4])
			if length += int(count); !maybe[uint16(t)] {
				continue
			}
			if at := q.find(t); at >= 0 && latest[at] > start {
				m.found[latest[at]-1].count += count
			} else if at >= 0 {
				m.found = append(m.found, match{uint16(at), count})
				m.holders[at], latest[at] = m.holders[at]+1, len(m.found)
			}
		}
		m.lengths[i], m.ends[i] = length, len(m.found)
	}
	return m
}

// score rates each document by BM25, for the query that was matched or for a part of it.
func (m *matches) score(q *query) []float64 {
	var total, filled float64
	for _, length := range m.lengths {
		total, filled = total+float64(length), filled+float64(min(length, 1))
	}
	worth := make([]float64, len(m.holders))
	for i, t := range q.terms {
		if at := m.query.find(t); at >= 0 {
			held := float64(m.holders[at])
			worth[at] = q.weights[i] * math.Log(1+(filled-held+0.5)/(held+0.5))
		}
	}
	scores, start := make([]float64, len(m.ends)), 0
	for i, end := range m.ends {
		damping := saturation * (1 - lengthPenalty + lengthPenalty*float64(m.lengths[i])*filled/total)
		for _, found := range m.found[start:end] {
			count := float64(found.count)
			scores[i] += worth[found.term] * count * (saturation + 1) / (count + damping)
		}
		start = end
	}
	return scores
}
