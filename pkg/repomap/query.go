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

func (q *query) addTerm(t term, word string) {
	if len(q.terms) == mostTerms && q.find(t) < 0 {
		return
	}
	if q.add(t) == len(q.weights) {
		q.weights, q.words = append(q.weights, 1), append(q.words, word)
	}
}

// plainQuery has each word of a text, and the parts of each, once. That serves plain BM25 better than counting repeats.
func plainQuery(text string) *query {
	q := &query{}
	var s splitter
	eachName([]byte(text[:min(len(text), queryBytes)]), func(name []byte) {
		if !isFiller(name) {
			for _, t := range s.split(name) {
				q.addTerm(t, string(name))
			}
		}
	})
	return q
}

// richQuery counts repeats a little, and joins neighbouring words, so that "rate limit" finds RateLimiter.
func richQuery(text string) *query {
	q := plainQuery(text)
	for i, count := range q.counts {
		q.weights[i] += math.Log(float64(count))
	}
	var s splitter
	var last []byte
	eachName([]byte(text[:min(len(text), queryBytes)]), func(name []byte) {
		if joined := s.whole(slices.Concat(last, name)); last != nil && q.find(joined) < 0 {
			q.addTerm(joined, string(last)+" "+string(name))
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

// matched lists the query's words that some bags hold, in the query's order.
func (q *query) matched(bags ...bag) (words []string) {
	var places []int
	for _, b := range bags {
		for e := range b.size() {
			if at := q.find(b.at(e)); at >= 0 {
				places = append(places, at)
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
