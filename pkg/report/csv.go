package report

import (
	"context"
	"encoding/csv"
	"errors"
	"io"
	"strconv"
	"strings"
	"time"

	"pawl/pkg/ledger"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// WriteCSV writes every task, as Excel reads it: UTF-8 with a byte order mark, and CRLF.
func WriteCSV(ctx context.Context, l *ledger.Ledger, to io.Writer) error {
	out := csv.NewWriter(to)
	out.UseCRLF = true
	// In lower case, because Excel takes a file that starts with "ID" for another format.
	if err := out.Write([]string{"\ufeffid", "repo", "milestone", "title", "kind", "state", "reason", "attempts", "commit", "undone", "updated", "detail"}); err != nil {
		return err
	}
	err := l.EachTask(ctx, ledger.Filter{}, func(t task.Task) error {
		return out.Write([]string{
			t.ID.String(), cell(t.Repo), t.Milestone.String(), cell(t.Title), cell(string(t.Kind)), string(t.State), string(t.Reason),
			strconv.Itoa(t.Attempts), t.Commit, strconv.FormatBool(t.Undone), t.Updated.Format(time.DateTime), cell(brief(t.Detail)),
		})
	})
	out.Flush()
	return errors.Join(err, out.Error())
}

// formulaStarts includes the full-width forms, which Excel accepts in some languages.
const formulaStarts = "=+-@＝＋－＠"

// cell keeps a spreadsheet from running text as a formula, also where it splits lines at semicolons, as in much of Europe.
func cell(text string) string {
	parts := strings.Split(plain.Line(text), ";")
	for i, part := range parts {
		if strings.IndexAny(strings.TrimLeft(part, ` "`), formulaStarts) == 0 {
			parts[i] = "'" + part
		}
	}
	return strings.Join(parts, ";")
}
