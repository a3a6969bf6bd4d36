package lang

// Row is one entry in a table of test cases.
type Row struct {
	Line, Last int
	// Values are the literals in it.
	Values []string
	at     int
}

// findRows finds the entries of lists that a loop walks or that hold only groups, and those of marks like [InlineData(1, 2)].
func (f *File) findRows(assertions []Assertion) []Row {
	asserted := map[int]int{}
	for _, a := range assertions {
		asserted[a.span.from] = a.span.to
	}
	var rows []Row
	for i := 0; i < len(f.tokens); i++ {
		var entries []span
		switch {
		case asserted[i] > i:
			i = asserted[i] - 1
		case f.is(i, "InlineData", "TestCase", "DataRow", "case", "test_case") && f.is(i+1, "(") && f.is(i-1, "["):
			entries = []span{{i, f.after(i + 1)}}
		case f.isTable(i):
			entries = f.items(i)
		}
		for _, entry := range entries {
			row := Row{Line: f.at(entry.from).line, Last: f.at(entry.to - 1).last, at: entry.from}
			for j := entry.from; j < entry.to; j++ {
				if f.tokens[j].literal() {
					row.Values = append(row.Values, f.spelling(j, j+1)...)
				}
			}
			if len(row.Values) > 0 {
				rows = append(rows, row)
			}
			i = entry.to - 1
		}
	}
	return rows
}

func (f *File) isTable(open int) bool {
	t := f.tokens[open]
	list := t.text == "[" || t.text == "{" && f.Language.Compiled() || t.text == "(" && f.Language == Python && !f.isCall(open)
	if !list || t.match <= open+1 || f.is(f.seek(open+1), ";") || f.isBlock(open) {
		return false
	}
	items := f.items(open)
	if parametrized := f.is(t.parent-1, "parametrize", "each", "ValueSource", "CsvSource"); parametrized {
		return f.Language != Python || !f.is(open-1, "(", "=") // the first argument names the columns
	}
	if f.isLoopedOver(open) {
		return true
	}
	for _, item := range items {
		opener := f.at(item.to - 1).match
		if opener < item.from || opener > item.from && !f.is(opener, "{") || f.isBlock(opener) {
			return false
		}
	}
	return len(items) > 1 || f.is(items[0].to, ",")
}

func (f *File) isLoopedOver(open int) bool {
	start := f.statementStart(open)
	return f.is(f.after(open)+1, "forEach") || f.is(open-1, "in", "of") && (f.is(start, "for") || f.is(start-2, "for")) ||
		f.is(open, "{") && f.is(open-4, "range") && f.is(open-3, "[")
}

func (f *File) isCall(open int) bool {
	return f.at(open-1).kind == word && !f.is(open-1, "in", "return", "and", "or", "not") || f.is(open-1, ")", "]")
}

// isBlock reports whether a brace holds statements and not data.
func (f *File) isBlock(open int) bool {
	_, controlled := f.keyword[open]
	fn, _ := f.functionOf(open + 1)
	return f.is(open, "{") && (controlled || fn.open == open || f.tokens[open].implied() || f.is(f.seek(open+1), ";"))
}

// DataLines maps each line that continues a list or a long string to the line on which that began.
func (f *File) DataLines() map[int]int {
	lines := map[int]int{}
	for i, t := range f.tokens {
		for line := t.line + 1; line <= t.last; line++ {
			lines[line] = t.line
		}
		if t.implied() || f.at(i-1).last == t.line {
			continue
		}
		for _, open := range f.enclosing(i) {
			if f.isBlock(open) {
				break
			}
			lines[t.line] = f.tokens[open].line
		}
	}
	return lines
}
