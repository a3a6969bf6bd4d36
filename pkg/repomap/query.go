package repomap

import (
	"bytes"
	"math"
	"slices"
	"strings"
)

const (
	// queryBytes and mostTerms bound the time of a query, whatever its text.
	queryBytes = 32 << 10
	mostTerms  = 1000
)

// query is the terms of a text, each with a weight and the word that it came from.
type query struct {
	tally
	weights []float64
	words   []string
}

func (q *query) weigh(t term, word string, weight float64) {
	if len(q.terms) == mostTerms && q.find(t) < 0 {
		return
	}
	if at := q.add(t); at < len(q.weights) {
		q.weights[at] += weight
	} else {
		q.weights, q.words = append(q.weights, weight), append(q.words, word)
	}
}

// plainQuery has each word of a text, and the parts of each, as often as they occur.
func plainQuery(text string) *query {
	q := &query{}
	var s splitter
	eachName([]byte(text[:min(len(text), queryBytes)]), func(name []byte) {
		if !isFiller(name) {
			for _, t := range s.split(name) {
				q.weigh(t, string(name), 1)
			}
		}
	})
	return q
}

// richQuery tempers repeats, and also joins neighbouring words, so that "rate limit" finds RateLimiter.
func richQuery(text string) *query {
	q := plainQuery(text)
	for i, weight := range q.weights {
		q.weights[i] = 1 + math.Log(weight)
	}
	var s splitter
	var last []byte
	eachName([]byte(text[:min(len(text), queryBytes)]), func(name []byte) {
		if joined := s.whole(slices.Concat(last, name)); last != nil && q.find(joined) < 0 {
			q.weigh(joined, string(last)+" "+string(name), 1)
		}
		last = name
	})
	return q
}

func isFiller(word []byte) bool {
	const fillers = " the an and or of to in on at by for with from as is are was were be been it its this that these those " +
		"we you they our not no so if but when which can could should would will do does has have had there than then also "
	return len(word) <= 6 && strings.Contains(fillers, " "+string(bytes.ToLower(word))+" ")
}

// bm25 holds the formula's two constants: how soon repeats stop counting, and how much length counts against a text.
type bm25 struct{ k1, b float64 }

var standard = bm25{k1: 1.2, b: 0.75}

// score rates n documents against a query. A document is one bag, or two that are read as one.
func (p bm25) score(q *query, n int, document func(i int) (bag, bag)) []float64 {
	type match struct{ document, term, count int32 }
	var matches []match
	scores, lengths := make([]float64, n), make([]float64, n)
	holders, latest := make([]float64, len(q.terms)), make([]int, len(q.terms))
	var total, filled float64
	for i := range n {
		first, second := document(i)
		length, start := 0, len(matches)
		for _, b := range [...]bag{first, second} {
			for e := range b.size() {
				t, count := b.at(e)
				length += count
				if at := q.find(t); at >= 0 && latest[at] > start {
					matches[latest[at]-1].count += int32(count)
				} else if at >= 0 {
					matches = append(matches, match{int32(i), int32(at), int32(count)})
					holders[at], latest[at] = holders[at]+1, len(matches)
				}
			}
		}
		if lengths[i] = float64(length); length > 0 {
			total, filled = total+lengths[i], filled+1
		}
	}
	worth := make([]float64, len(holders))
	for at, held := range holders {
		worth[at] = q.weights[at] * math.Log(1+(filled-held+0.5)/(held+0.5))
	}
	for _, m := range matches {
		count := float64(m.count)
		scores[m.document] += worth[m.term] * count * (p.k1 + 1) / (count + p.k1*(1-p.b+p.b*lengths[m.document]*filled/total))
	}
	return scores
}

// matched lists the query's words that some bags hold, in the query's order.
func (q *query) matched(bags ...bag) (words []string) {
	var places []int
	for _, b := range bags {
		for e := range b.size() {
			if t, _ := b.at(e); q.find(t) >= 0 {
				places = append(places, q.find(t))
			}
		}
	}
	slices.Sort(places)
	for _, at := range places {
		if !slices.Contains(words, q.words[at]) {
			words = append(words, q.words[at])
		}
	}
	return words
}
