package cli

import (
	"errors"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/plain"
	"pawl/pkg/scaffold"
)

func pushCommand() *cli.Command {
	return &cli.Command{
		Name: "push", Usage: "push a repo's branch to its remote, your own commits included", ArgsUsage: "[REPO]",
		Description: example("It never forces. This is how `push: approve` is approved. With no REPO, it takes each that has push on.", "pawl push calc"),
		Flags:       []cli.Flag{jsonFlag()},
		Action:      withApp(0, 1, push),
	}
}

func push(c *call) (failures error) {
	names := c.args
	for _, repo := range c.app.Config.Repos {
		if len(c.args) == 0 && (repo.Push.On() || len(c.app.Config.Repos) == 1) {
			names = append(names, repo.Name)
		}
	}
	if len(names) == 0 {
		return app.Usagef("no repo has push on; name one, as in `pawl push REPO`")
	}
	all := []app.Pushed{}
	for _, name := range names {
		pushed, err := c.app.Push(c.ctx, name, "")
		if failures = errors.Join(failures, err); err == nil {
			all = append(all, pushed)
		}
	}
	return errors.Join(failures, show(c, all, func() {
		for _, p := range all {
			if p.Commits == 0 {
				c.printf("%s: %s is up to date.\n", p.Repo, p.Upstream)
			} else {
				c.printf("%s: pushed %s to %s (%d by Pawl).\n", p.Repo, plain.Count(p.Commits, "commit"), p.Upstream, p.Commits-p.Others)
			}
		}
	}))
}

func newCommand() *cli.Command {
	return &cli.Command{
		Name: "new", Usage: "start a project: a folder, a passing test and a private GitHub repo", ArgsUsage: "NAME",
		Description: example("GitHub needs a token in GITHUB_TOKEN, or the variable that github.token_env names.", "pawl new my-app --stack go"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "stack", Usage: "the `KIND` of project: " + strings.Join(scaffold.Stacks, ", ")},
			&cli.StringFlag{Name: "path", Usage: "make it in the new folder `DIR`", DefaultText: "NAME, in this folder"},
			boolFlag("no-github", "keep it on this machine"), jsonFlag(),
		},
		Action: withApp(1, 1, newProject),
	}
}

func publishCommand() *cli.Command {
	return &cli.Command{
		Name: "publish", Usage: "make a private GitHub repo for a repo, push its branch and turn push on", ArgsUsage: "NAME",
		Description: example("The branch's whole history is pushed. It is safe to repeat.", "pawl publish calc"),
		Flags:       []cli.Flag{jsonFlag()},
		Action: withApp(1, 1, func(c *call) error {
			published, err := c.app.Publish(c.ctx, c.args[0])
			if err != nil {
				return err
			}
			return show(c, published, func() { c.published(published) })
		}),
	}
}

func (c *call) published(p app.Published) {
	if p.URL != "" {
		c.printf("Pushed %s to the private repo %s, and push is on.\n", p.Name, p.URL)
	}
}

func newProject(c *call) error {
	made, err := c.app.New(c.ctx, app.Project{Name: c.args[0], Stack: c.flags.String("stack"), Dir: typedPath(c.flags.String("path")), NoGitHub: c.flags.Bool("no-github")})
	if err != nil {
		return err
	}
	return show(c, made, func() {
		c.printf("Made %s, with a first commit and a test, and put it on the allowlist.\n", made.Path)
		c.published(made)
		c.printf("Next: pawl idea \"%s: what you want built\"\n", made.Name)
	})
}
