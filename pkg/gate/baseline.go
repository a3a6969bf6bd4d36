package gate

import (
	"context"
	"regexp"
	"strings"
	"sync"

	"pawl/pkg/git"
	"pawl/pkg/lang"
	"pawl/pkg/workspace"
)

// BaseState is how a branch's tip takes the test command.
type BaseState string

// The states of a base.
const (
	Green   BaseState = "green"
	Red     BaseState = "red"
	NoTests BaseState = "no tests" // the command fails, but only because there is nothing to run yet
	Broken  BaseState = "broken"   // the command cannot run at all
)

// Baseline is what the test command says of a tip.
type Baseline struct {
	State BaseState
	// Flaky means that it failed once, and then passed.
	Flaky  bool
	Detail string
}

// Baseline runs the test command on a tip. A failure is rerun once.
func (g *Gate) Baseline(ctx context.Context, tip git.Hash) (Baseline, error) {
	r := runner{verifier: g.Lab}
	outcome, err := r.confirm(ctx, workspace.Trial{Commit: tip})
	if err != nil {
		return Baseline{}, err
	}
	if outcome.Passed {
		return Baseline{State: Green, Flaky: r.flaky}, nil
	}
	detail := failed(g.Lab.Command(), outcome)
	if cannotRun(g.Lab.Command(), outcome) {
		return Baseline{State: Broken, Detail: detail + "\nInstall what is missing, or mend verify_cmd or setup_cmd in repos.yaml."}, nil
	}
	code, err := g.survey(ctx, tip)
	failure := lang.Diagnose(outcome.Output, "")
	if len(code.tests) == 0 && !outcome.TimedOut && failure != lang.Asserted && (failure != lang.Unbuilt || len(code.sources) == 0) {
		return Baseline{State: NoTests, Detail: "The repo has no tests yet."}, err
	}
	return Baseline{State: Red, Detail: detail}, err
}

// missingProgram matches what sh, bash, zsh, env, cmd.exe and python say of a program that is not there.
var missingProgram = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?m)([^\s:]+): (?:command )?not found$|command not found: (\S+)|^'([^']+)' is not recognized as an|` +
		`python[\w.]*: No module named (\S+)|env: .?([\w.-]+).?: No such file|^make.*: ([\w.-]+): No such file`)
})

func cannotRun(command string, outcome workspace.Outcome) bool {
	output := lang.Plain(outcome.Output)
	for _, match := range missingProgram().FindAllStringSubmatchIndex(output, 20) {
		line := output[strings.LastIndexByte(output[:match[0]], '\n')+1 : match[1]]
		program := missingProgram().ExpandString(nil, "$1$2$3$4$5$6", output, match)
		// Inside a test script, the missing command may be the very function under test.
		inScript := mentions(line, ".sh:", ".bash:", ".bats:")
		if lang.Diagnose(output, "") != lang.Asserted && (!inScript || strings.Contains(" "+command+" ", " "+string(program)+" ") || isKnownRunner(string(program))) {
			return true
		}
	}
	return outcome.Exit == 9009 || among(outcome.Exit, 126, 127) && strings.Count(strings.TrimSpace(output), "\n") == 0 && !mentions(output, ".sh: ", ".bash: ")
}

func isKnownRunner(program string) bool {
	return isInterpreter(program) || listed("go cargo npm npx pnpm yarn pytest mvn gradle dotnet make cc gcc java javac tsc jest mocha vitest bats", program)
}
