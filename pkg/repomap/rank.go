package repomap

import (
	"cmp"
	"math"
	"path"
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
	Activity Signal = "activity" // it changed often of late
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

// Rank orders the files by their bearing on a text. Its first line counts for more, as a title does.
func (m *Map) Rank(text string) *Ranking {
	r := &Ranking{Map: m, query: richQuery(text), scores: make([]float64, len(m.files))}
	heading, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	title := richQuery(heading)
	words := func(f *file) (bag, bag) { return f.record.get(textField), nil }
	symbols := func(f *file) (bag, bag) { return f.record.get(nameField), nil }
	name := func(f *file) (bag, bag) { return f.name, nil }
	folder := func(f *file) (bag, bag) { return f.folder, nil }
	r.add(Named, W[0], m.named(text))
	r.add(Text, W[1], scaled(m.match(P[0], r.query, words)))
	r.add(Text, W[2], scaled(m.match(P[0], title, words)))
	r.add(Symbol, W[3], scaled(m.match(P[1], r.query, symbols)))
	r.add(Symbol, W[4], scaled(m.match(P[1], title, symbols)))
	r.add(Path, W[5], scaled(m.match(P[2], r.query, name)))
	r.add(Path, W[6], scaled(m.match(P[2], title, name)))
	r.add(Path, W[7], scaled(m.match(P[2], title, folder)))
	past := m.past()
	r.add(History, W[8], scaled(past.alike(r.query)))
	r.add(History, W[9], scaled(past.alike(title)))
	linked := slices.Clone(r.scores)
	r.add(Activity, W[10], scaled(past.activity(10)))
	r.add(Activity, W[11], scaled(past.activity(300)))
	r.sort(linked)
	leaders := r.leaders()
	for _, c := range []column{r.paired(leaders), r.imported(leaders), past.together(leaders)} {
		for i := range c.from {
			linked[i]++
		}
		r.addColumn(c, W[len(r.columns)])
	}
	r.add(Kind, W[15], m.kinds())
	r.sort(linked)
	return r
}

var W = []float64{4, 3, 2, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 0.5, 0.5, 2}
var P = []bm25{standard, standard, standard}

// Baseline orders the same files by plain BM25 over their paths and contents, with the same splitting of words.
func (m *Map) Baseline(text string) *Ranking {
	r := &Ranking{Map: m, query: plainQuery(text), scores: make([]float64, len(m.files))}
	r.add(Text, 1, m.match(standard, r.query, func(f *file) (bag, bag) { return f.record.get(textField), slices.Concat(f.folder, f.name) }))
	r.sort(r.scores)
	return r
}

func (m *Map) match(formula bm25, q *query, document func(*file) (bag, bag)) []float64 {
	return formula.score(q, len(m.files), func(i int) (bag, bag) { return document(m.files[i]) })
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

func (r *Ranking) sort(linked []float64) {
	r.order = r.order[:0]
	for i, evidence := range linked {
		if evidence > 0 {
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

// named finds the files that a text gives by path or file name. Files that share the name share the point.
func (m *Map) named(text string) []float64 {
	mentions := map[string][]string{}
	text = strings.ReplaceAll(text[:min(len(text), queryBytes)], `\`, "/")
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || strings.ContainsRune("\"'`()[]<>,;:#*?!", r) }) {
		word = strings.TrimPrefix(strings.TrimRight(word, "."), "./")
		if base := path.Base(word); strings.ContainsAny(word, "./") && !slices.Contains(mentions[base], word) {
			mentions[base] = append(mentions[base], word)
		}
	}
	meant := map[string][]int{}
	for i, f := range m.files {
		for _, word := range mentions[f.path[strings.LastIndexByte(f.path, '/')+1:]] {
			// A stack trace gives more of a path than the repo has, and a person less.
			if strings.HasSuffix("/"+f.path, "/"+word) || strings.HasSuffix(word, "/"+f.path) {
				meant[word] = append(meant[word], i)
			}
		}
	}
	points := make([]float64, len(m.files))
	for word, files := range meant {
		if exact, found := m.find(word); found {
			files = []int{exact}
		}
		for _, i := range files {
			points[i] = max(points[i], 1/float64(len(files)))
		}
	}
	return points
}

func (m *Map) find(path string) (int, bool) {
	return slices.BinarySearchFunc(m.files, path, func(f *file, path string) int { return strings.Compare(f.path, path) })
}

func (m *Map) kinds() []float64 {
	points := make([]float64, len(m.files))
	for i, f := range m.files {
		if f.class == lang.Source {
			points[i] = 1
		}
	}
	return points
}
