package repomap

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// Hit is a ranked file, with the reasons for its score.
type Hit struct {
	Path    string   `json:"path"`
	Score   float64  `json:"score"`
	Reasons []Reason `json:"reasons"`
	Symbols []string `json:"symbols"`
}

// Reason is the points that one signal gave.
type Reason struct {
	Signal Signal  `json:"signal"`
	Points float64 `json:"points"`
	// Detail is the words that matched, or the leading file that the points came from.
	Detail string `json:"detail,omitempty"`
}

// mostWords bounds a reason's detail.
const mostWords = 6

// Size is the number of files that were considered.
func (m *Map) Size() int { return len(m.files) }

// Has reports whether a path is among them.
func (m *Map) Has(path string) bool {
	_, found := m.find(path)
	return found
}

// Paths lists the files that anything links to the text, the best first.
func (r *Ranking) Paths() []string {
	paths := make([]string, len(r.order))
	for place, i := range r.order {
		paths[place] = r.files[i].path
	}
	return paths
}

// Top explains the best files.
func (r *Ranking) Top(most int) []Hit {
	hits := []Hit{}
	for _, i := range r.order[:min(len(r.order), most)] {
		hit := Hit{Path: r.files[i].path, Score: rounded(r.scores[i]), Reasons: []Reason{}, Symbols: r.files[i].record.exports()}
		for _, c := range r.columns {
			if last := len(hit.Reasons) - 1; last >= 0 && hit.Reasons[last].Signal == c.signal {
				hit.Reasons[last].Points = rounded(hit.Reasons[last].Points + c.points[i])
			} else if points := rounded(c.points[i]); points != 0 {
				hit.Reasons = append(hit.Reasons, Reason{c.signal, points, r.detail(c, i)})
			}
		}
		slices.SortStableFunc(hit.Reasons, func(a, b Reason) int { return cmp.Compare(b.Points, a.Points) })
		hits = append(hits, hit)
	}
	return hits
}

func (r *Ranking) detail(c column, i int) string {
	var words []string
	switch f := r.files[i]; {
	case c.from != nil:
		return r.files[c.from[i]].path
	case c.signal == Text:
		words = r.query.matched(f.record.get(textField))
	case c.signal == Symbol:
		words = r.query.matched(f.record.get(nameField))
	case c.signal == Path:
		words = r.query.matched(f.name, f.folder)
	}
	return strings.Join(words[:min(len(words), mostWords)], ", ")
}

func rounded(points float64) float64 { return math.Round(points*100) / 100 }
