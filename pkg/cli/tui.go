package cli

import (
	"os"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"

	"pawl/pkg/app"
	"pawl/pkg/tui"
)

func tuiCommand() *cli.Command {
	return &cli.Command{
		Name: "tui", Usage: "watch and steer the work on a full screen",
		Description: example("It shows the lanes, what needs you and the backlog, whichever process is running them. Press ? for the keys.", "pawl tui"),
		Action: action(0, 0, func(c *call) error {
			if !term.IsTerminal(int(os.Stdin.Fd())) || !styled(os.Stdout) {
				return app.Usagef("tui needs a terminal for both input and output; `pawl status` and `pawl tasks` print the same facts")
			}
			return tui.Run(c.ctx, c.home)
		}),
	}
}
