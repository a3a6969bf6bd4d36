package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	"pawl/pkg/proc"
)

const defaultLinger = 3 * time.Second

var colours = lazyRegexp(`\x1b\[[\d;]*m`)

// Run makes the call and waits for it. No process of the call outlives it.
func (a *Agent) Run(ctx context.Context, call Call) Result {
	start := time.Now()
	result := a.resume(ctx, call)
	result.Took, result.Session.Agent = time.Since(start), a.name
	if result.Failure != "" {
		result.Answer = ""
	}
	return result
}

func (a *Agent) run(ctx context.Context, call Call) Result {
	if a.driver.Capabilities.Handoff {
		return Result{Failure: Missing, Detail: a.name + " hands work to a person, and cannot be called; give this role to another agent in drivers.yaml"}
	}
	if call.Supervisor != nil && (a.driver.NewTalker == nil || call.ReadOnly()) {
		return Result{Failure: Missing, Detail: a.name + " cannot be supervised in this role"}
	}
	var scratch string
	if a.driver.NewReader != nil {
		var err error
		if scratch, err = os.MkdirTemp("", "pawl-agent-"); err != nil {
			return a.notStarted(ctx, err)
		}
		defer os.RemoveAll(scratch)
		a.unshelve(call, scratch)
	}
	program, err := a.prepare(call, scratch)
	if err != nil {
		return a.notStarted(ctx, err)
	}
	if program.launch.Before != nil {
		if _, err := program.errand(ctx, program.launch.Before); err != nil {
			return Result{Failure: Crashed, Detail: err.Error()}
		}
	}
	session, exit, err := a.attend(ctx, call, program)
	if err != nil {
		return a.notStarted(ctx, err)
	}
	result := Result{Answer: session.answer.String(), Denied: session.denied, Usage: session.usage, began: session.working}
	if call.Kept() && a.driver.Capabilities.Resume && session.working {
		result.Session = session.conversation()
		a.shelve(call, scratch, session.id)
	}
	if fault := a.judge(call, session, exit, ctx.Err() != nil); fault != nil {
		result.Failure, result.ResetAt, result.Detail = fault.Failure, fault.ResetAt, a.explain(*fault)
	}
	return result
}

// attend runs the call's process, and reads it to the end.
func (a *Agent) attend(ctx context.Context, call Call, program prepared) (session *Session, exit proc.Result, err error) {
	spec, err := program.spec(program.launch.Args)
	if err != nil {
		return nil, exit, err
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	session = newSession(a.driver, call.Transcript, cmp.Or(call.Linger, defaultLinger), stop)
	session.earlier = call.Session
	spec.Stdin, spec.Stdout, spec.Stderr = strings.NewReader(call.Prompt), session.stdout, session.stderr
	spec.Timeout, spec.Silence = call.Timeout, call.Silence
	if call.Supervisor == nil {
		exit, err = proc.Run(running, spec)
	} else {
		exit, err = a.supervise(running, call, spec, session)
	}
	session.close(program.request.Scratch)
	if call.Supervisor != nil && a.driver.Tally != nil && session.working && session.id != "" {
		output, _ := program.errand(ctx, a.driver.Tally(session.id)) // without it, the events' counts stand
		a.driver.ReadTally(session, output)
	}
	return session, exit, err
}

func (a *Agent) notStarted(ctx context.Context, err error) Result {
	result := Result{Failure: Missing, Detail: fmt.Sprintf("%s could not start: %v", a.name, err)}
	switch {
	case ctx.Err() != nil:
		result.Failure = Cancelled
	case errors.Is(err, errNoKey):
		result.Failure = Auth
	}
	return result
}

// judge returns what went wrong in a call that has ended, or nil.
func (a *Agent) judge(call Call, s *Session, exit proc.Result, cancelled bool) *Fault {
	switch {
	case s.finished && s.fatal == nil && (exit.End != proc.Exited || exit.Exit == 0):
		return checkAnswer(call, s)
	case cancelled && exit.End == proc.Cancelled:
		return &Fault{Failure: Cancelled, Message: "was stopped"}
	case s.fatal != nil:
		return s.fatal
	case s.trouble != nil && exit.End != proc.TimedOut:
		return &s.trouble.last
	case exit.End == proc.TimedOut:
		return &Fault{Failure: Timeout, Message: fmt.Sprintf("was still working after %v", call.Timeout)}
	case exit.End == proc.Silent:
		return &Fault{Failure: Silent, Message: fmt.Sprintf("printed nothing for %v", call.Silence)}
	case exit.Exit == 0 && s.reader == nil:
		return checkAnswer(call, s)
	}
	return a.judgeExit(s, exit.Exit)
}

// judgeExit explains an exit that came with neither a result nor an error event.
func (a *Agent) judgeExit(s *Session, status int) *Fault {
	stderr := strings.TrimSpace(colours().ReplaceAllString(s.stderrTail.String(), ""))
	fault := Fault{Failure: Crashed, Message: fmt.Sprintf("exited with status %d", status)}
	if status == 0 {
		fault.Message = "exited without a final result"
	}
	if failure, known := a.driver.ExitCodes[status]; known {
		fault.Failure, fault.ResetAt = failure, resetTime(stderr, time.Now())
	} else if s.reader != nil && !s.working {
		// The model never spoke, so stderr holds only the CLI's own words.
		told := Classify(0, stderr)
		fault.Failure, fault.ResetAt = told.Failure, told.ResetAt
	}
	if stderr != "" {
		fault.Message += ": " + stderr
	}
	return &fault
}

// checkAnswer refuses a senior's answer that is empty or not whole. An implementer's work is in its files.
func checkAnswer(call Call, s *Session) *Fault {
	switch {
	case !call.ReadOnly():
		return nil
	case s.answer.cut:
		return &Fault{Failure: Crashed, Message: fmt.Sprintf("gave an answer that was cut off, by the model's limit or by Pawl's of %d MiB", maxAnswer>>20)}
	case strings.TrimSpace(s.answer.String()) != "":
		return nil
	case len(s.denied) > 0:
		return &Fault{Failure: Crashed, Message: "gave no answer after being denied " + strings.Join(s.denied, ", ")}
	}
	return &Fault{Failure: Crashed, Message: "gave an empty answer"}
}

// explain names the agent, the cause and the mend.
func (a *Agent) explain(fault Fault) string {
	mend := map[Failure]string{
		Quota:     "Wait for the quota to reset, or add another agent to its pool in drivers.yaml.",
		RateLimit: fmt.Sprintf("If this keeps happening, lower agents.%s.max_parallel in drivers.yaml.", a.name),
		Auth: fmt.Sprintf("Log in (%s), or name the variable that holds its key as agents.%s.provider.api_key_env in drivers.yaml.",
			cmp.Or(a.driver.Login, "with the CLI itself"), a.name),
		Outage:  "If this keeps happening, check the network and the provider's status.",
		Model:   fmt.Sprintf("Set agents.%s.model in drivers.yaml to one that `pawl models` lists.", a.name),
		Timeout: "Raise timeouts.agent in system.yaml if the work needs longer.",
		Silent:  "Raise timeouts.silence in system.yaml if it works this long without output.",
	}[fault.Failure]
	detail := a.name + ": " + strings.ToValidUTF8(strings.TrimSpace(fault.Message), "\uFFFD")
	if mend == "" {
		return detail
	}
	return strings.TrimSuffix(detail, ".") + ". " + mend
}
