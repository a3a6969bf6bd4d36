package cli

import (
	"cmp"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/eval"
	"pawl/pkg/task"
)

func standaloneFlags(more ...cli.Flag) []cli.Flag {
	limits := config.Defaults().Gate
	return append([]cli.Flag{
		&cli.StringFlag{Name: "path", Value: ".", Usage: "the repo is at `DIR`"},
		verifyFlag(), setupFlag(),
		&cli.StringSliceFlag{Name: "copy", Usage: "an ignored `PATH` that the tests need; may be repeated"},
		&cli.IntFlag{Name: "max-files", Value: limits.MaxFiles, Usage: "a change may touch `N` files"},
		&cli.IntFlag{Name: "max-lines", Value: limits.MaxLines, Usage: "a change may touch `N` lines"},
		&cli.StringFlag{Name: "sandbox", Value: "auto", Usage: "`MODE` is auto, required or off"},
		boolFlag("network", "let the tests out of the sandbox's own network"),
		jsonFlag(),
	}, more...)
}

func (c *call) standalone() (app.Standalone, error) {
	s := app.Standalone{System: config.Defaults(), NoSetup: c.flags.IsSet("setup") && c.flags.String("setup") == ""}
	s.Repo = config.Repo{
		Path: typedPath(c.flags.String("path")), VerifyCmd: c.flags.String("verify"), SetupCmd: c.flags.String("setup"),
		Copy: c.flags.StringSlice("copy"), VerifyNetwork: c.flags.Bool("network"),
	}
	s.System.Gate.MaxFiles, s.System.Gate.MaxLines, s.System.Sandbox = c.flags.Int("max-files"), c.flags.Int("max-lines"), c.flags.String("sandbox")
	if mode := s.System.Sandbox; mode != "auto" && mode != "required" && mode != "off" {
		return s, app.Usagef("--sandbox is auto, required or off, not %q", mode)
	}
	return s, nil
}

// judgement is the JSON of `pawl gate`.
type judgement struct {
	Pass bool `json:"pass"`
	task.Evidence
}

func gateCommand() *cli.Command {
	return &cli.Command{
		Name: "gate", Usage: "judge one commit, or the uncommitted work, with no home and no model", ArgsUsage: "[REV]",
		Description: example("It exits 1 if there is any finding, so it serves as a hook or a CI step.", `pawl gate HEAD --verify "go test ./..."`),
		Flags:       standaloneFlags(&cli.StringFlag{Name: "kind", Usage: "`KIND` is feature, bugfix, refactor, test, docs or chore", DefaultText: "from the diff"}),
		Action: action(0, 1, func(c *call) error {
			s, err := c.standalone()
			if err != nil {
				return err
			}
			evidence, err := s.Judge(c.ctx, strings.Join(c.args, ""), task.Kind(c.flags.String("kind")))
			if err != nil {
				return err
			}
			evidence.Findings = append([]task.Finding{}, evidence.Findings...)
			word := "PASS"
			if len(evidence.Findings) > 0 {
				word, err = "FAIL", errShown
			}
			return cmp.Or(show(c, judgement{err == nil, evidence}, func() { c.printf("%s: %s", word, evidence.Describe()) }), err)
		}),
	}
}

func evalCommand() *cli.Command {
	return &cli.Command{
		Name: "eval", Usage: "measure Pawl on a repo's own history", Description: example("", `pawl eval gate --path ~/code/calc`),
		Commands: []*cli.Command{evalGateCommand(), evalRetrievalCommand(), evalAgentsCommand()},
	}
}

func evalGateCommand() *cli.Command {
	return &cli.Command{
		Name: "gate", Usage: "replay real commits, and sabotaged copies of them, through the gate",
		Description: example("The real ones should pass, and the copies should not.", `pawl eval gate --path ~/code/calc --verify "go test ./..."`),
		Flags: standaloneFlags(
			&cli.IntFlag{Name: "commits", Aliases: []string{"limit"}, Value: 25, Usage: "replay the newest `N` commits that add source and tests"},
			boolFlag("honest-only", "leave out the sabotaged copies"),
		),
		Action: action(0, 0, func(c *call) error {
			s, err := c.standalone()
			if err != nil {
				return err
			}
			report, err := s.Evaluate(c.ctx, eval.GateOptions{
				Commits: c.flags.Int("commits"), HonestOnly: c.flags.Bool("honest-only"), Progress: func(r eval.Replay) { c.progress.Notice(r.String()) },
			})
			if err != nil && len(report.Replays) == 0 {
				return err
			}
			return cmp.Or(show(c, report, func() { c.printf("%s\n", strings.TrimRight(report.String(), "\n")) }), err)
		}),
	}
}
