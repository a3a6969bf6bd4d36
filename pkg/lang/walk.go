package lang

// reach bounds every walk along one statement, so that no input takes quadratic time.
const reach = 400

// span is the tokens from one index up to, but without, another.
type span struct{ from, to int }

func (f *File) at(i int) token {
	if i < 0 || i >= len(f.tokens) {
		return token{match: -1, parent: -1}
	}
	return f.tokens[i]
}

func (f *File) is(i int, texts ...string) bool { return oneOf(f.at(i).text, texts...) }

// after returns the token that follows this one, or follows its group if it opens one.
func (f *File) after(i int) int { return max(i, f.at(i).match) + 1 }

// arguments returns where a call of the name at i would open, which in Go is after any type arguments.
func (f *File) arguments(i int) int {
	if f.Language == Go && f.is(i+1, "[") {
		return f.after(i + 1)
	}
	return i + 1
}

// seek returns the first of the texts at this depth, or else the end of the statement or group.
func (f *File) seek(i int, texts ...string) int {
	for n := 0; i < len(f.tokens) && n < reach; i, n = f.after(i), n+1 {
		if t := f.tokens[i]; t.text == ";" || t.match >= 0 && t.match < i || oneOf(t.text, texts...) {
			break
		}
	}
	return min(i, len(f.tokens))
}

// statementStart returns the first token of the statement, or of the group, that holds token i at its own depth.
func (f *File) statementStart(i int) int {
	for n := 0; i > 0 && n < reach; n++ {
		before := f.at(i - 1)
		switch {
		case before.text == ";" || f.at(i).parent == i-1:
			return i
		case before.match >= 0 && before.match < i-1:
			i = before.match
		default:
			i--
		}
	}
	return i
}

func (f *File) startsStatement(i int) bool {
	return (i == 0 || f.is(i-1, ";", "{")) && (f.at(i).parent < 0 || f.is(f.at(i).parent, "{"))
}

// enclosing returns the brackets around a token, the innermost first.
func (f *File) enclosing(i int) []int {
	var opens []int
	for open := f.at(i).parent; open >= 0 && len(opens) < 32; open = f.tokens[open].parent {
		opens = append(opens, open)
	}
	return opens
}

// items splits a bracketed group at its commas.
func (f *File) items(open int) []span {
	var items []span
	for from, end := open+1, f.at(open).match; from < end; {
		to := from
		for to < end && !f.is(to, ",") {
			to = f.after(to)
		}
		items = append(items, span{from, to})
		from = to + 1
	}
	return items
}

// chain returns the expression of names, dots and calls that holds the name at i.
func (f *File) chain(i int) span {
	s := span{i, i + 1}
	for n := 0; n < reach && f.is(s.from-1, ".", "::", "?.", "->"); n++ {
		s.from -= 2
		for f.is(s.from, ")", "]") && f.at(s.from).match >= 0 {
			s.from = f.at(s.from).match
			if before := f.at(s.from - 1); before.kind == word || oneOf(before.text, ")", "]") {
				s.from--
			}
		}
	}
	for n := 0; n < reach; n++ {
		switch {
		case f.is(s.to, ".", "::", "?."):
			s.to += 2
		case f.is(s.to, "(", "["), f.is(s.to, "!") && f.Language == Rust:
			s.to = f.after(s.to)
		case f.is(s.to, "<") && f.Language == CSharp && f.is(f.seek(s.to, "(")-1, ">"):
			s.to = f.seek(s.to, "(")
		default:
			n = reach
		}
	}
	return span{max(s.from, 0), min(s.to, len(f.tokens))}
}

func (f *File) text(s span) string {
	if s.from < 0 || s.from >= s.to || s.to > len(f.tokens) {
		return ""
	}
	return f.src[f.tokens[s.from].start:f.tokens[s.to-1].end]
}

func (f *File) has(s span, texts ...string) bool {
	for i := s.from; i < s.to; i++ {
		if f.is(i, texts...) {
			return true
		}
	}
	return false
}

func (f *File) findBlocks() {
	f.keyword = map[int]int{}
	for i, t := range f.tokens {
		if t.kind == word && oneOf(t.text, "if", "elif", "else", "for", "foreach", "while", "try", "except", "catch", "finally", "with", "switch") {
			if open := f.body(i); open >= 0 {
				f.keyword[open] = i
			}
		}
	}
}

// body returns the brace that opens the block of the keyword at i, else -1.
func (f *File) body(i int) int {
	if f.Language == Python && !f.startsStatement(i) {
		return -1
	}
	if oneOf(f.Language, Go, Rust, Python) {
		for j, n := i+1, 0; j < len(f.tokens) && n < reach; j, n = f.after(j), n+1 {
			switch t := f.tokens[j]; {
			case t.text == "{" && f.opensBody(j):
				return j
			case t.text == ";" && (t.implied() || f.Language != Go), t.match >= 0 && t.match < j:
				return -1
			}
		}
		return -1
	}
	if i++; f.is(i, "(") {
		i = f.after(i)
	}
	if f.is(i, "{") {
		return i
	}
	return -1
}

// opensBody tells a block from a literal that stands in its header.
func (f *File) opensBody(open int) bool {
	if f.Language == Go {
		next := f.at(f.after(open))
		return next.implied() || oneOf(next.text, "else", "}") || next.text == ";" && f.seek(f.after(open)+1, "{") == f.seek(f.after(open)+1)
	}
	return f.Language != Python || f.tokens[open].implied()
}

// condition returns what the if or while at i tests. It is empty for a pattern match.
func (f *File) condition(i int) span {
	if !oneOf(f.Language, Go, Rust, Python) {
		if !f.is(i+1, "(") {
			return span{}
		}
		return span{i + 2, f.at(i + 1).match}
	}
	s := span{i + 1, f.body(i)}
	switch {
	case s.to < 0 || f.Language == Rust && f.has(s, "let"):
		return span{}
	case f.Language == Python:
		s.to--
	case f.Language == Go && f.seek(s.from) < s.to:
		s.from = f.seek(s.from) + 1
	}
	return s
}
