package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
)

func contextCommand() *cli.Command {
	return &cli.Command{
		Name: "context", Usage: "show which files a text is about, and why", ArgsUsage: "TEXT",
		Description: example("Plans and briefs start from this ranking. It reads committed files, and calls no agent.", `pawl context "Retry failed uploads" --repo calc`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "repo", Usage: "look in the repo `NAME` of repos.yaml", DefaultText: "the only one"},
			&cli.StringFlag{Name: "path", Usage: "look in the repo at `DIR` instead, with no home"},
			&cli.IntFlag{Name: "limit", Value: 10, Usage: "explain `N` files"},
			boolFlag("outline", "print the outline that an agent would be shown"),
			jsonFlag(),
		},
		Action: func(ctx context.Context, flags *cli.Command) error {
			if flags.IsSet("path") {
				return action(1, many, showContext)(ctx, flags)
			}
			return withApp(1, many, showContext)(ctx, flags)
		},
	}
}

func showContext(c *call) (err error) {
	var found app.Retrieved
	switch lookup := (app.Lookup{Text: strings.Join(c.args, " "), Limit: c.flags.Int("limit")}); {
	case c.app != nil:
		found, err = c.app.Retrieve(c.ctx, c.flags.String("repo"), lookup)
	case c.flags.IsSet("repo"):
		err = app.Usagef("give --repo or --path, not both")
	default:
		found, err = app.RetrieveAt(c.ctx, typedPath(c.flags.String("path")), lookup)
	}
	if err != nil {
		return err
	}
	return show(c, found, func() {
		if c.flags.Bool("outline") {
			c.printf("%s", found.Outline)
			return
		}
		for place, hit := range found.Files {
			c.printf("%d. %s  %.2f\n", place+1, hit.Path, hit.Score)
			for _, reason := range hit.Reasons {
				c.printf("%s\n", strings.TrimRight(fmt.Sprintf("   %5.2f  %-8s  %s", reason.Points, reason.Signal, reason.Detail), " "))
			}
		}
		if len(found.Files) == 0 {
			c.printf("No file matches.\n")
		}
		c.printf("Ranked %s at %s.\n", plain.Count(found.Ranked, "file"), found.Commit.Short())
	})
}

func evalRetrievalCommand() *cli.Command {
	return &cli.Command{
		Name: "retrieval", Usage: "score the ranking of files on real commits, beside plain BM25",
		Description: example("Each commit's message should find, in its parent, the source files that it edited.", `pawl eval retrieval --path ~/code/calc`),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "path", Value: ".", Usage: "the repo is at `DIR`"},
			&cli.IntFlag{Name: "commits", Aliases: []string{"limit"}, Value: 200, Usage: "score the newest `N` commits that edit source"},
			jsonFlag(),
		},
		Action: action(0, 0, func(c *call) error {
			report, err := app.EvaluateRetrieval(c.ctx, typedPath(c.flags.String("path")), c.flags.Int("commits"))
			if err != nil && len(report.Searches) == 0 {
				return err
			}
			return cmp.Or(show(c, report, func() { c.printf("%s", report) }), err)
		}),
	}
}
