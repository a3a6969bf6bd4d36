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
	walked := f.walkedNames()
	for i := 0; i < len(f.tokens); i++ {
		var entries []span
		switch {
		case asserted[i] > i:
			i = asserted[i] - 1
		case f.is(i, "InlineData", "TestCase", "DataRow", "case", "test_case") && f.is(i+1, "(") && f.is(i-1, "["):
			entries = []span{{i, f.after(i + 1)}}
		case f.isTable(i, walked):
			entries = f.items(i)
		}
		for _, entry := range entries {
			if values := f.valuesOf(entry); len(values) > 0 {
				rows = append(rows, Row{Line: f.at(entry.from).line, Last: f.at(entry.to - 1).last, Values: values, at: entry.from})
			}
			i = entry.to - 1
		}
	}
	return rows
}

// valuesOf returns the literals of a row, with its key in place of a name that only labels it. A row that is marked to be skipped has none.
func (f *File) valuesOf(row span) []string {
	var values []string
	for i := row.from; i < row.to; i++ {
		switch keyed := f.is(i-1, ":"); {
		case !f.tokens[i].literal():
		case keyed && f.is(i-2, "skip", "Skip", "disabled") && f.is(i, "true"):
			return nil
		case keyed && f.Language == Go && f.is(i-2, "name", "desc", "description", "title") && f.at(f.at(i).parent).match == row.to-1:
			values = append(values, f.at(i-2).text)
		default:
			values = append(values, f.spelling(i, i+1)...)
		}
	}
	return values
}

// walkedNames are the variables that a loop or a parametrized test goes through.
func (f *File) walkedNames() map[string]bool {
	names := map[string]bool{}
	for i, t := range f.tokens {
		if t.kind == word && (f.is(i-1, "range") || f.is(i-1, "in", "of") && f.inLoopHeader(i) || f.is(i+2, "forEach") || f.is(t.parent-1, "parametrize", "each", "entries")) {
			names[t.text] = true
		}
	}
	return names
}

func (f *File) inLoopHeader(i int) bool {
	start := f.statementStart(i)
	return f.is(start, "for") || f.is(start-2, "for", "foreach")
}

// isWalked reports whether the list is all that is assigned to one of the names.
func (f *File) isWalked(open int, names map[string]bool) bool {
	if !f.is(f.after(open), ";") {
		return false
	}
	assign := f.seek(f.statementStart(open), "=", ":=")
	return assign < open && names[f.at(assign-1).text]
}

func (f *File) isTable(open int, walked map[string]bool) bool {
	t := f.tokens[open]
	if t.match <= open+1 || t.text == "(" && (f.Language != Python || f.isCall(open)) || f.is(f.seek(open+1), ";") || f.isBlock(open) {
		return false
	}
	if named := f.isWalked(open, walked); named || t.text == "{" && !f.Language.Compiled() {
		return named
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
	return f.is(f.after(open)+1, "forEach") || f.is(open-1, "in", "of") && f.inLoopHeader(open) ||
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
	for i := 0; i < len(f.tokens); i++ {
		t := f.tokens[i]
		if f.listsNames(i) {
			i = f.seek(i)
			continue
		}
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
