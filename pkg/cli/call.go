package cli

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

// many stands for no limit on the number of arguments.
const many = 1 << 30

// call is one command being run.
type call struct {
	flags    *cli.Command
	ctx      context.Context
	args     []string
	home     config.Home
	out      *bufio.Writer
	progress *progress
	// app is set for commands that use withApp.
	app *app.App
}

// action runs a command that takes between least and most arguments, and needs no home.
func action(least, most int, run func(*call) error) cli.ActionFunc {
	return func(ctx context.Context, flags *cli.Command) error {
		args := flags.Args().Slice()
		if len(args) < least || len(args) > most {
			return app.Usagef("usage: %s; see `%s --help`", strings.TrimSpace(flags.FullName()+" "+flags.ArgsUsage), flags.FullName())
		}
		home, err := config.FindHome(flags.String("home"))
		if err != nil {
			return err
		}
		c := &call{flags: flags, ctx: ctx, args: args, home: home, out: bufio.NewWriter(os.Stdout), progress: newProgress(os.Stderr)}
		return errors.Join(run(c), c.out.Flush())
	}
}

// withApp is action for a command that works in a home.
func withApp(least, most int, run func(*call) error) cli.ActionFunc {
	return action(least, most, func(c *call) (err error) {
		if c.app, err = app.Open(c.ctx, c.home, c.progress); err != nil {
			return err
		}
		return errors.Join(run(c), c.app.Close())
	})
}

// printf prints a result. Whatever text it is given stays text.
func (c *call) printf(format string, args ...any) {
	_, _ = c.out.WriteString(plain.Text(fmt.Sprintf(format, args...)))
}

// show prints a value as JSON if that was asked for, and otherwise calls forPeople.
func show[T any](c *call, value T, forPeople func()) error {
	if !c.flags.Bool("json") {
		forPeople()
		return nil
	}
	encoder := json.NewEncoder(inertJSON{c.out})
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	return encoder.Encode(value)
}

// inertJSON takes whole values, and escapes the characters that JSON allows and a terminal acts on.
type inertJSON struct{ out io.Writer }

func (w inertJSON) Write(data []byte) (int, error) {
	_, err := io.WriteString(w.out, plain.Spelt(string(data), `\u%04x`))
	return len(data), err
}

// table prints rows in columns.
func (c *call) table(rows [][]string) {
	columns := tabwriter.NewWriter(c.out, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = plain.Line(row[i])
		}
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush()
}

func parseID(text string) (task.ID, error) {
	id, err := task.ParseID(text)
	if err != nil {
		return 0, app.Usagef("%v", err)
	}
	return id, nil
}

// typedPath expands a leading ~, which the shells of Windows pass on as it is.
func typedPath(path string) string {
	if expanded, err := config.ExpandTilde(path); err == nil {
		return expanded
	}
	return path
}
