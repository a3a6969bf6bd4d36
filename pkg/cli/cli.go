// Package cli is the command line. It parses and shows; every rule is in package app.
package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/plain"
)

// The exit statuses.
const (
	exitFailed = 1
	exitUsage  = 2
	exitLocked = 3
)

// version is set by a release build.
var version string

// errShown ends a command with a failure that its output has already explained.
var errShown = errors.New("")

// Main runs one command line and returns the exit status.
func Main(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	// The first signal ends the work in good order, and a second ends the process.
	context.AfterFunc(ctx, stop)
	root := newRoot()
	err := root.Run(ctx, flagsFirst(root, args))
	if err != nil && !errors.Is(err, errShown) {
		fmt.Fprintln(os.Stderr, "pawl:", plain.Text(err.Error()))
	}
	return exitStatus(err)
}

func exitStatus(err error) int {
	var usage *app.UsageError
	var misconfigured *config.Error
	var unknownTopic cli.ExitCoder
	switch {
	case err == nil:
		return 0
	case errors.As(err, &usage), errors.As(err, &misconfigured), errors.As(err, &unknownTopic):
		return exitUsage
	case errors.Is(err, app.ErrLocked):
		return exitLocked
	}
	return exitFailed
}

func commands() []*cli.Command {
	return slices.Concat(
		inGroup("1. Set up", demoCommand(), initCommand(), repoCommand(), newCommand(), publishCommand(), doctorCommand(), modelsCommand(), scheduleCommand(), completionCommand()),
		inGroup("2. Every day", ideaCommand(), planCommand(), runCommand(), doCommand(), issueCommand(), followupCommand()),
		inGroup("3. Look", statusCommand(), tuiCommand(), reportCommand(), tasksCommand(), showCommand(), routeCommand(), contextCommand(), usageCommand(), exportCommand()),
		inGroup("4. Steer", retryCommand(), approveCommand(), rejectCommand(), cancelCommand(), undoCommand(), pushCommand(), resolveCommand(), stopCommand(), resumeCommand()),
		inGroup("5. The gate by itself", gateCommand(), evalCommand()),
		inGroup("6. From a browser or a phone", serveCommand(), passwordCommand(), tokenCommand(), relayCommand(), pairCommand()),
	)
}

func inGroup(name string, list ...*cli.Command) []*cli.Command {
	for _, command := range list {
		command.Category = name
	}
	return list
}

func newRoot() *cli.Command {
	if info, ok := debug.ReadBuildInfo(); ok && version == "" {
		version = info.Main.Version
	}
	root := &cli.Command{
		Name: "pawl", Usage: "turn a paragraph in an inbox into commits that have been proved", Version: version,
		Flags: []cli.Flag{homeFlag()}, Commands: commands(), Action: needSubcommand, OnUsageError: wrongUsage,
		// The library would otherwise exit from inside Run.
		ExitErrHandler: func(context.Context, *cli.Command, error) {},
	}
	finish(root.Commands)
	return root
}

// finish gives every command what they all share.
func finish(list []*cli.Command) {
	for _, command := range list {
		command.OnUsageError, command.DisableSliceFlagSeparator = wrongUsage, true
		// Otherwise `pawl idea help` would show the help.
		command.HideHelpCommand = true
		if finish(command.Commands); command.Action == nil {
			command.Action = needSubcommand
		}
	}
}

func needSubcommand(_ context.Context, c *cli.Command) error {
	if c.NArg() > 0 {
		return app.Usagef("there is no command %q; `%s --help` lists them", c.Args().First(), c.FullName())
	}
	if c == c.Root() {
		return cli.ShowRootCommandHelp(c)
	}
	return cli.ShowSubcommandHelp(c)
}

func wrongUsage(_ context.Context, c *cli.Command, err error, _ bool) error {
	problem, _, isNumber := strings.Cut(err.Error(), "strconv.ParseInt")
	if isNumber {
		problem += "it takes a whole number"
	}
	return app.Usagef("%s; see `%s --help`", problem, c.FullName())
}

func homeFlag() cli.Flag {
	return &cli.StringFlag{Name: "home", Usage: "Pawl's home `DIR`", DefaultText: "PAWL_HOME, this folder if it is one, or ~/pawl"}
}

func jsonFlag() cli.Flag { return boolFlag("json", "print JSON") }

func boolFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, HideDefault: true, Local: true}
}

// example is a command's help text, ending in a line to try.
func example(text, line string) string {
	if text != "" {
		text = plain.Wrap(text, 90) + "\n\n"
	}
	return text + "Example: " + line
}
