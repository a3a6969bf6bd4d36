package telegram

import (
	"fmt"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/plain"
	"pawl/pkg/task"
)

type command struct {
	name, usage, does string
	run               func(request) error
	// changes reports whether, with these arguments, it does more than look.
	changes func(args string) bool
	// slow commands run in order beside the others, so that they cannot hold up a /stop.
	slow bool
	// always marks one that works while the configuration has a fault.
	always bool
}

func looks(string) bool { return false }
func acts(string) bool  { return true }

func commands() []command {
	return []command{
		{name: "status", does: "what is running, and what needs you", run: request.status, changes: looks},
		{name: "idea", usage: "[REPO:] TEXT", does: "add an idea to the inbox, for the next plan", run: request.idea, changes: acts},
		{name: "ask", usage: "[REPO:] TEXT", does: "get an answer about a repo, and change nothing in it", run: request.ask, changes: acts},
		{name: "supervise", usage: "[REPO:] TEXT", does: "start a task whose commands and edits wait for you", run: request.supervise, changes: acts},
		{name: "projects", does: "list the repos", run: request.projects, changes: looks},
		{name: "tasks", usage: "[REPO or STATE]", does: "list the latest tasks", run: request.tasks, changes: looks},
		{name: "logs", usage: "ID", does: "a task's timeline, and its agent's latest words", run: request.logs, changes: looks},
		{name: "diff", usage: "ID", does: "a task's evidence and diff", run: request.diff, changes: looks},
		{name: "approve", usage: "ID [ANSWER]", does: "let a candidate land, a risky task start or a tool call run, or answer a question", run: func(r request) error { return r.typedAnswer(true) }, changes: acts},
		{name: "reject", usage: "ID [WHY]", does: "refuse it", run: func(r request) error { return r.typedAnswer(false) }, changes: acts},
		{name: "followup", usage: "ID TEXT", does: "take up an earlier task with its agent", run: request.followup, changes: acts},
		{name: "retry", usage: "ID", does: "give a task or a milestone a fresh start", run: request.retry, changes: acts},
		{name: "cancel", usage: "ID", does: "give up a task or a milestone", run: request.cancel, changes: acts, slow: true, always: true},
		{name: "git", usage: "REPO [" + strings.Join(app.GitActions, "|") + "] [MESSAGE]", does: "look at a repo's branch, or act on it", run: request.git, changes: gitChanges, slow: true},
		{name: "usage", usage: "[DAYS]", does: "agent calls and their cost", run: request.usage, changes: looks},
		{name: "report", usage: "[weekly or DATE]", does: "the day's report", run: request.report, changes: looks},
		{name: "stop", does: "end the running agents, and start no more", run: request.stop, changes: acts, always: true},
		{name: "resume", does: "lift the kill switch, and take up work that was cut off", run: request.resume, changes: acts},
		{name: "help", does: "this list", run: request.help, changes: looks},
	}
}

// parse takes text for a task only if it names a repo, even when there is just one: a "hello" must not cost an agent call.
func parse(text string, cfg *config.Config) (command, string) {
	if name, _, cut := strings.Cut(text, ":"); cut {
		if _, known := cfg.Repo(strings.TrimSpace(name)); known {
			return command{run: request.submit, changes: acts}, text
		}
	}
	word, args := firstWord(text)
	// A menu may add the bot's name, as in /status@name.
	word, _, _ = strings.Cut(strings.ToLower(word), "@")
	if word == "/start" {
		word = "/help"
	}
	for _, c := range commands() {
		if "/"+c.name == word {
			return c, args
		}
	}
	return command{changes: looks, run: func(r request) error {
		return r.reply("Nothing was done. "+howToStart(cfg)+" /help lists the commands.", nil)
	}}, ""
}

func howToStart(cfg *config.Config) string {
	if len(cfg.Repos) == 0 {
		return "There is no repo yet; add one on the computer with `pawl repo add PATH`."
	}
	return fmt.Sprintf("To start a task, put its repo first (%s), as in \"%s: Add a square root\".", strings.Join(cfg.RepoNames(), ", "), cfg.Repos[0].Name)
}

func (r request) help() error {
	text := howToStart(r.app.Config) + "\n"
	for _, c := range commands() {
		text += "\n" + strings.TrimSpace("/"+c.name+" "+c.usage) + ": " + c.does
	}
	return r.reply(text, nil)
}

func (r request) started(t task.Task, err error) error {
	if err != nil {
		return err
	}
	return r.follow(t.ID)
}

func (r request) submit() error {
	if _, text, _ := strings.Cut(r.args, ":"); strings.TrimSpace(text) == "" {
		return app.Usagef("%s", howToStart(r.app.Config))
	}
	return r.started(r.app.Submit(r.ctx, app.Submission{Text: r.args}))
}

func (r request) ask() error {
	if r.args == "" {
		return r.misused()
	}
	return r.started(r.app.Submit(r.ctx, app.Submission{Text: r.args, Mode: task.ModeAsk}))
}

func (r request) followup() error {
	id, text, err := r.taskAnd()
	if err != nil || text == "" {
		return r.misused()
	}
	return r.started(r.app.Followup(r.ctx, id, text, "", ""))
}

func (r request) idea() error {
	if r.args == "" {
		return r.misused()
	}
	idea, err := r.app.AddIdea("", r.args)
	return r.reply(fmt.Sprintf("Added to the inbox, line %d. The next plan turns it into tasks.", idea.Line), err)
}

func (r request) retry() error {
	if milestone, ok := task.ParseMilestoneID(r.args); ok {
		tasks, err := r.app.RetryAll(r.ctx, milestone)
		r.chat.bot.service.Kick()
		return r.reply("Retried "+plain.Count(len(tasks), "task")+". Planned work goes on with the next run.", err)
	}
	id, rest, err := r.taskAnd()
	if err != nil || rest != "" {
		return r.misused()
	}
	// It may still have a progress message, far up the chat, so this is answered too.
	t, err := r.app.Retry(r.ctx, id)
	return r.started(t, r.reply(t.Headline(), err))
}

func (r request) cancel() error {
	if milestone, ok := task.ParseMilestoneID(r.args); ok {
		tasks, err := r.app.CancelAll(r.ctx, milestone)
		return r.reply("Cancelled "+plain.Count(len(tasks), "task")+".", err)
	}
	id, rest, err := r.taskAnd()
	if err != nil || rest != "" {
		return r.misused()
	}
	t, err := r.app.Cancel(r.ctx, id)
	return r.reply(t.Headline(), err)
}

func (r request) stop() error {
	return r.reply("Stopped. Nothing runs until /resume.", app.Stop(r.app.Config.Home))
}

func (r request) resume() error {
	err := r.app.Resume(r.ctx)
	if err == nil {
		r.chat.bot.service.Kick()
	}
	return r.reply("Resumed. Direct and approved work goes on now, and planned work with the next run.", err)
}
