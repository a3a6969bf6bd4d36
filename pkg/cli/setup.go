package cli

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/plain"
)

func initCommand() *cli.Command {
	return &cli.Command{
		Name: "init", Usage: "make a home: the configuration and an inbox",
		Description: example("It overwrites nothing.", "pawl init"),
		Action: action(0, 0, func(c *call) error {
			created, installed, err := app.Init(c.home)
			if err != nil {
				return err
			}
			for _, path := range created {
				c.printf("Wrote %s\n", path)
			}
			switch {
			case len(created) == 0:
				c.printf("%s is already a home; nothing was changed.\n", c.home.Dir())
			case len(installed) == 0:
				c.printf("No agent CLI was found on PATH. %s says how to add one.\n", c.home.DriversFile())
			default:
				c.printf("Agent CLIs found: %s\n", strings.Join(installed, ", "))
			}
			c.printf("Next: pawl repo add PATH\n")
			return nil
		}),
	}
}

func verifyFlag() cli.Flag {
	return &cli.StringFlag{Name: "verify", Usage: "`CMD` type-checks and tests the repo", DefaultText: "detected"}
}

func setupFlag() cli.Flag {
	return &cli.StringFlag{Name: "setup", Usage: "`CMD` installs what the tests need", DefaultText: "detected"}
}

func repoCommand() *cli.Command {
	return &cli.Command{
		Name: "repo", Usage: "add, list or remove the repos that Pawl may commit to", Description: example("", "pawl repo add ~/code/calc"),
		Commands: []*cli.Command{
			{
				Name: "add", Usage: "put a checkout on the allowlist", ArgsUsage: "PATH",
				Description: example("It detects the commands for Go, Node, Python, Rust, Maven, .NET and Make.", "pawl repo add ~/code/calc"),
				Flags: []cli.Flag{
					&cli.StringFlag{Name: "name", Usage: "call it `NAME`", DefaultText: "the folder's"},
					&cli.StringFlag{Name: "branch", Usage: "commit to `BRANCH`", DefaultText: "the one checked out"},
					verifyFlag(), setupFlag(), jsonFlag(),
				},
				Action: action(1, 1, addRepo),
			},
			{Name: "list", Usage: "list the allowlist", Description: example("", "pawl repo list"), Flags: []cli.Flag{jsonFlag()}, Action: action(0, 0, listRepos)},
			{
				Name: "remove", Usage: "take a repo off the allowlist", ArgsUsage: "NAME",
				Description: example("Its files and its tasks stay, and nothing more runs there.", "pawl repo remove calc"),
				Action: action(1, 1, func(c *call) error {
					open, err := app.RemoveRepo(c.ctx, c.home, c.args[0])
					if err == nil {
						c.printf("Removed %s from %s.\n", c.args[0], c.home.ReposFile())
					}
					if open > 0 {
						c.printf("It has %s left, to run if you add it again; `pawl tasks --repo %s` lists them.\n", plain.Count(open, "task"), c.args[0])
					}
					return err
				}),
			},
		},
	}
}

func addRepo(c *call) error {
	added, err := app.AddRepo(c.ctx, c.home, config.Repo{
		Path: typedPath(c.args[0]), Name: c.flags.String("name"), Branch: c.flags.String("branch"), VerifyCmd: c.flags.String("verify"), SetupCmd: c.flags.String("setup"),
	})
	if err != nil {
		return err
	}
	return show(c, added, func() {
		c.printf("Added %s to %s\n", added.Name, c.home.ReposFile())
		rows := [][]string{{"", "path", added.Path}, {"", "branch", added.Branch}, {"", "setup_cmd", cmp.Or(added.SetupCmd, "(none)")}, {"", "verify_cmd", added.VerifyCmd}}
		if len(added.Copy) > 0 {
			rows = append(rows, []string{"", "copy", strings.Join(added.Copy, ", ") + " (the tests get these; agents never do)"})
		}
		c.table(rows)
		if len(added.Hooks) > 0 {
			c.printf("Its git hooks (%s) will not run for Pawl's commits. Put any check that matters in verify_cmd.\n", strings.Join(added.Hooks, ", "))
		}
		c.printf("Next: `pawl doctor` tries those commands. Then: pawl idea \"%s: what you want built\"\n", added.Name)
	})
}

func listRepos(c *call) error {
	cfg, err := config.Load(c.home)
	if err != nil {
		return err
	}
	return show(c, append([]config.Repo{}, cfg.Repos...), func() {
		if len(cfg.Repos) == 0 {
			c.printf("No repos. Add one with `pawl repo add PATH`.\n")
			return
		}
		rows := [][]string{{"NAME", "PATH", "BRANCH", "WEIGHT", "VERIFY"}}
		for _, repo := range cfg.Repos {
			rows = append(rows, []string{repo.Name, repo.Path, cmp.Or(repo.Branch, "(as first used)"), strconv.Itoa(repo.Weight), repo.VerifyCmd})
		}
		c.table(rows)
	})
}
