package report

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strings"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
)

// WriteCSV writes every task, as Excel reads it: UTF-8 with a byte order mark, and CRLF.
func WriteCSV(ctx context.Context, l *ledger.Ledger, to io.Writer) error {
	out := csv.NewWriter(to)
	out.UseCRLF = true
	// In lower case, because Excel takes a file that starts with "ID" for another format.
	if err := out.Write([]string{"\ufeffid", "repo", "milestone", "title", "kind", "state", "reason", "attempts", "commit", "undone", "updated", "detail"}); err != nil {
		return err
	}
	err := l.EachRow(ctx, func(r ledger.Row) error {
		return out.Write([]string{
			r.ID, cell(r.Repo), r.Milestone, cell(r.Title), r.Kind, r.State, r.Reason, r.Attempts, r.Commit, r.Undone,
			r.Updated.Format(time.DateTime), cell(plain.Clip(r.Detail, mostRunes)),
		})
	})
	out.Flush()
	return errors.Join(err, out.Error())
}

// formulaStarts includes the full-width forms, which Excel accepts in some languages.
const formulaStarts = "=+-@＝＋－＠"

// cell keeps a spreadsheet from running text as a formula, also where it splits lines at semicolons, as in much of Europe.
func cell(text string) string {
	if text != "" && text[0] >= 'A' && !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' || r == ';' }) {
		return text // as nearly every cell is
	}
	parts := strings.Split(plain.Line(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), formulaStarts) == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
