package repomap

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"pawl/pkg/lang"
)

// Signal is one kind of evidence that a file matters.
type Signal string

// The signals.
const (
	Named    Signal = "named"    // the text gives its path or file name
	Text     Signal = "text"     // BM25 over its words and split identifiers
	Symbol   Signal = "symbol"   // it declares what the text speaks of
	Path     Signal = "path"     // its name or folder has the text's words
	History  Signal = "history"  // commits with a like message changed it
	Pair     Signal = "pair"     // it tests, or is tested by, a leading file
	Import   Signal = "import"   // a leading file imports it
	CoChange Signal = "cochange" // it changes together with a leading file
	Kind     Signal = "kind"     // source comes before tests, docs and data
)

// column is the points that one signal gives to each file. A signal may have several.
type column struct {
	signal Signal
	points []float64
	// from is the leading file that each file has its points from, where that applies.
	from map[int]int
}

// Ranking is a map's files in order of their bearing on a text.
type Ranking struct {
	*Map
	query   *query
	columns []column
	scores  []float64
	// order holds the files that anything links to the text, the best first.
	order []int
}

// The most points that each signal gives. They were fitted to real commits and rounded, but for the first and the last two.
const (
	namedPoints        = 4
	textPoints         = 3.3
	titleTextPoints    = 1.7
	symbolPoints       = 1
	namePoints         = 1.6
	folderPoints       = 1.7
	historyPoints      = 1.3
	titleHistoryPoints = 0.8
	importPoints       = 0.7
	coChangePoints     = 1.2
	pairPoints         = 0.5
	sourcePoints       = 2
)

// Rank orders the files by their bearing on a text. Its first line counts for more, as a title does.
func (m *Map) Rank(text string) *Ranking {
	r := &Ranking{Map: m, query: richQuery(text), scores: make([]float64, len(m.files))}
	heading, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	title, past := richQuery(heading), m.past()
	words := m.match(r.query, func(f *file) bag { return f.record.get(textField) })
	r.add(Named, namedPoints, m.named(text))
	r.add(Text, textPoints, scaled(words.score(r.query)))
	r.add(Text, titleTextPoints, scaled(words.score(title)))
	r.add(Symbol, symbolPoints, scaled(m.match(r.query, func(f *file) bag { return f.record.get(nameField) }).score(r.query)))
	r.add(Path, namePoints, scaled(m.match(r.query, func(f *file) bag { return f.name }).score(r.query)))
	r.add(Path, folderPoints, scaled(m.match(title, func(f *file) bag { return f.folder }).score(title)))
	r.add(History, historyPoints, scaled(past.alike(r.query)))
	r.add(History, titleHistoryPoints, scaled(past.alike(title)))
	r.sort()
	leaders := r.leaders()
	r.addColumn(m.paired(leaders), pairPoints)
	r.addColumn(m.imported(leaders), importPoints)
	r.addColumn(past.together(leaders), coChangePoints)
	r.add(Kind, sourcePoints, r.sources())
	r.sort()
	return r
}

// Baseline orders the same files by plain BM25 over their paths and contents, with the same splitting of words.
func (m *Map) Baseline(text string) *Ranking {
	r := &Ranking{Map: m, query: plainQuery(text), scores: make([]float64, len(m.files))}
	var whole bag
	r.add(Text, 1, m.match(r.query, func(f *file) bag {
		whole = append(append(append(whole[:0], f.record.get(textField)...), f.folder...), f.name...)
		return whole
	}).score(r.query))
	r.sort()
	return r
}

func (m *Map) match(q *query, document func(*file) bag) *matches {
	return q.match(len(m.files), func(i int) bag { return document(m.files[i]) })
}

func (r *Ranking) add(signal Signal, weight float64, points []float64) {
	r.addColumn(column{signal: signal, points: points}, weight)
}

func (r *Ranking) addColumn(c column, weight float64) {
	for i := range c.points {
		c.points[i] *= weight
		r.scores[i] += c.points[i]
	}
	r.columns = append(r.columns, c)
}

func (r *Ranking) sort() {
	r.order = r.order[:0]
	for i, score := range r.scores {
		if score > 0 {
			r.order = append(r.order, i)
		}
	}
	slices.SortFunc(r.order, func(a, b int) int { return cmp.Or(cmp.Compare(r.scores[b], r.scores[a]), a-b) })
}

// scaled makes the best value 1.
func scaled(values []float64) []float64 {
	most := math.SmallestNonzeroFloat64
	for _, value := range values {
		most = max(most, value)
	}
	for i := range values {
		values[i] /= most
	}
	return values
}

// sources favours source among the files that already have points.
func (r *Ranking) sources() []float64 {
	points := make([]float64, len(r.files))
	for i, f := range r.files {
		if f.class == lang.Source && r.scores[i] > 0 {
			points[i] = 1
		}
	}
	return points
}
