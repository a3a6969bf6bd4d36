package inbox

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"github.com/yuin/goldmark/v2/ast"

	"pawl/pkg/internal/textfile"
)

// literalFence is the info string of a code block that is one idea by itself, whatever it holds.
const literalFence = "idea"

const pastedBullet = "•"

var (
	// attachment matches a paragraph that is really a table, a pasted list or a link definition.
	attachment = lazy(`\A\s*(?:[|•◦▪]|\[[^\]\n]+\]: |[^\n]*\|[^\n]*\n[ :-]*\|[ :|-]*\r?\n)`)
	bullet     = lazy(`\A\s*(?:[-*+•]|\d+[.)])\s*(\[[ xX]?\](?:\s+|\z))?`)
	repoPrefix = lazy("\\A[*`]*([^\\s:：*`]+)[*`]*[ \u00a0]?[:：][*`]*(?:[\\s\u00a0]|\\z|\\pL)")
)

func lazy(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// Parse reads the ideas in an inbox's text.
func Parse(source string, repos []string) ([]Idea, error) {
	r, err := scan(source, repos)
	if err != nil {
		return nil, err
	}
	return r.ideas, nil
}

// reader groups top-level blocks into ideas.
type reader struct {
	markdown // without comments
	typed    markdown
	source   string
	gaps     gaps
	repos    []string
	headings []heading
	open     *draft // the idea that a list or code block would join
	ideas    []Idea
	line     int // the line breaks before counted
	counted  int
}

type heading struct {
	level int
	title string
}

type draft struct {
	span
	isItem bool
	// repo is named by a later line, below words that lead up to it.
	repo    string
	literal ast.Node
}

func scan(source string, repos []string) (*reader, error) {
	r := &reader{typed: unindented(parseBlocks(source, true)), source: source, repos: repos}
	comments, err := findComments(r.typed)
	if err != nil {
		return nil, err
	}
	var clean string
	clean, r.gaps = strip(r.typed.text, comments)
	if r.markdown = parseBlocks(clean, false); r.unclosed >= 0 {
		return nil, r.typed.errorAt(r.gaps.typed(r.unclosed), "this code block is never closed, which swallows the ideas after it; end it with the same fence")
	}
	for node := r.root.FirstChild(); node != nil; node = node.NextSibling() {
		r.take(node, r.extent(node, len(clean)))
	}
	r.begin(nil)
	return r, nil
}

// extent runs from a block's first line to the next block's.
func (r *reader) extent(node ast.Node, end int) span {
	if next := node.NextSibling(); next != nil {
		end = r.start(next)
	}
	return span{min(r.start(node), end), end}
}

func (r *reader) take(node ast.Node, block span) {
	switch node := node.(type) {
	case *ast.Heading:
		r.takeHeading(node, block)
		return
	case *ast.ThematicBreak:
		r.begin(nil)
		return
	case *ast.Paragraph:
		if !attachment().MatchString(r.text[block.start:block.end]) {
			r.takeParagraph(block)
			return
		} else if (r.open == nil || r.open.isItem) && strings.HasPrefix(strings.TrimSpace(r.text[block.start:block.end]), pastedBullet) {
			r.takePastedList(block)
			return
		}
	case *ast.CodeBlock:
		if info := node.Info.Index(); r.text[info.Start:info.Stop] == literalFence {
			r.begin(&draft{span: block, literal: node})
			r.begin(nil)
			return
		}
	case *ast.List:
		if r.open == nil || r.open.isItem {
			for item := node.FirstChild(); item != nil; item = item.NextSibling() {
				r.begin(&draft{span: r.extent(item, block.end), isItem: true})
			}
			return
		}
		r.takeAttachedList(node, block)
		return
	}
	if r.open == nil {
		r.open = &draft{span: block}
	}
	r.open.end = block.end
}

// takeParagraph starts an idea, and so does each later line that has a repo's name. The first may follow words that lead up to it.
func (r *reader) takeParagraph(block span) {
	r.begin(&draft{span: block})
	at := block.start
	for line := range strings.Lines(r.text[block.start:block.end]) {
		if repo, _ := r.cutRepo(line); repo != "" && at > block.start && !r.adopts(repo) {
			r.open.end = at
			r.begin(&draft{span: span{at, block.end}})
		}
		at += len(line)
	}
}

// takeAttachedList adds a list to the open idea, unless each item names a repo and they are not all one.
func (r *reader) takeAttachedList(list *ast.List, block span) {
	var items []span
	var repos []string
	for node := list.FirstChild(); node != nil; node = node.NextSibling() {
		item := r.extent(node, block.end)
		text := r.text[item.start:item.end]
		repo, _ := r.cutRepo(text[len(bullet().FindString(text)):])
		items, repos = append(items, item), append(repos, repo)
	}
	if slices.Contains(repos, "") {
		r.open.end = block.end
		return
	}
	adopted, own := r.adopts(repos[0]), cmp.Or(r.prefixOfOpen(), r.open.repo)
	apart := slices.ContainsFunc(repos, func(repo string) bool { return repo != own })
	for i, item := range items {
		if apart && (i > 0 || !adopted) {
			r.begin(&draft{span: item, isItem: true})
		}
		r.open.end = item.end
	}
}

func (r *reader) prefixOfOpen() string {
	repo, _ := r.cutRepo(strings.TrimLeft(r.text[r.open.start:r.open.end], " \t"))
	return repo
}

// adopts gives the open idea a repo, unless it has one.
func (r *reader) adopts(repo string) bool {
	if r.open.repo != "" || r.prefixOfOpen() != "" {
		return false
	}
	r.open.repo = repo
	return true
}

// takePastedList reads a word processor's list, whose items Markdown takes for lines of one paragraph.
func (r *reader) takePastedList(block span) {
	at := block.start
	for line := range strings.Lines(r.text[block.start:block.end]) {
		if at == block.start || strings.HasPrefix(line, pastedBullet) {
			r.begin(&draft{span: span{at, at}, isItem: true})
		}
		at += len(line)
		r.open.end = at
	}
}

func (r *reader) takeHeading(node *ast.Heading, block span) {
	r.begin(nil)
	written := strings.TrimSpace(r.text[block.start:block.end])
	title := strings.Join(strings.Fields(r.content(node)), " ")
	if lines, underline, found := strings.CutLast(written, "\n"); found && node.Level == 2 && r.isSentence(title, lines, underline) {
		r.takeParagraph(span{block.start, block.start + strings.LastIndexByte(strings.TrimRight(r.text[block.start:block.end], " \t\r\n"), '\n') + 1})
		r.begin(nil)
		return
	}
	r.headings = slices.DeleteFunc(r.headings, func(h heading) bool { return h.level >= node.Level })
	if title != "" {
		r.headings = append(r.headings, heading{node.Level, fmt.Sprintf("%.200s", title)})
	}
}

// isSentence tells an idea with a --- separator under it from an underlined heading, which Markdown writes alike.
func (r *reader) isSentence(title, lines, underline string) bool {
	repo, rest := r.cutRepo(title)
	return repo != "" && rest != "" || strings.Contains(lines, "\n") || strings.TrimRight(title, ".!?。") != title ||
		strings.Contains(title, " ") && len(underline) <= 4
}

// begin finishes the open idea and opens the next, if any.
func (r *reader) begin(next *draft) {
	if r.open != nil {
		r.finish(*r.open)
	}
	r.open = next
}

func (r *reader) finish(d draft) {
	written := strings.TrimRight(r.text[d.start:d.end], " \t\r\n")
	body := written
	if d.literal != nil {
		body = r.content(d.literal)
	} else if mark := bullet().FindStringSubmatch(body); d.isItem && mark != nil {
		if strings.ContainsAny(mark[1], "xX") && !strings.Contains(body, "[ ]") {
			return
		}
		body = body[len(mark[0]):]
	}
	body = tidy(body)
	repo, text := r.cutRepo(body)
	if text == "" {
		return
	}
	idea := Idea{Text: text, start: r.gaps.typed(d.start)}
	last := d.start + len(written)
	idea.end = len(r.source)
	if length := strings.IndexByte(r.text[last:], '\n'); length >= 0 {
		idea.end = r.gaps.typed(last+length) + 1
	}
	idea.Source = r.source[idea.start:idea.end]
	r.line, r.counted = r.line+strings.Count(r.typed.text[r.counted:idea.start], "\n"), idea.start
	idea.Line = r.line + 1
	hashed := body
	for _, h := range r.headings {
		hashed += "\x00" + h.title
		if name := r.repoNamed(strings.Trim(h.title, "*`: ")); name != "" {
			idea.Repo = name
		} else {
			name, topic := r.cutRepo(h.title)
			idea.Repo, idea.Context = cmp.Or(name, idea.Repo), append(idea.Context, topic)
		}
	}
	idea.Repo, idea.Key = cmp.Or(repo, d.repo, idea.Repo), hash(hashed)
	r.ideas = append(r.ideas, idea)
}

// content joins the lines inside a leaf block.
func (r *reader) content(node ast.Node) string {
	var text strings.Builder
	for _, line := range linesOf(node) {
		text.WriteString(r.text[line.Start:line.Stop])
	}
	return text.String()
}

// cutRepo splits "calc: text" if calc is a repo.
func (r *reader) cutRepo(text string) (repo, rest string) {
	if match := repoPrefix().FindStringSubmatch(text); match != nil {
		if repo = r.repoNamed(match[1]); repo != "" {
			return repo, strings.TrimSpace(text[len(strings.TrimRightFunc(match[0], unicode.IsLetter)):])
		}
	}
	return "", text
}

func (r *reader) repoNamed(name string) string {
	if i := slices.IndexFunc(r.repos, func(repo string) bool { return strings.EqualFold(repo, name) }); i >= 0 {
		return r.repos[i]
	}
	return ""
}

// tidy removes the differences that editors make unseen.
func tidy(text string) string {
	lines := strings.Split(textfile.Normalize(strings.ReplaceAll(text, "\ufeff", "")), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimRightFunc(line, unicode.IsSpace)
	}
	return strings.TrimSpace(strings.Join(lines, "\n"))
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return fmt.Sprintf("%x", sum[:12])
}
