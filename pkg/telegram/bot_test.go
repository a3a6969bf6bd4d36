package telegram

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/go-telegram/bot/models"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/task"
)

const (
	// owner's id is past 32 bits, as new ones are.
	owner    = 7_000_000_001
	stranger = 666
	botID    = 4242
	secret   = "made-up" + "_for-the-tests"
	token    = "4242:" + secret
	// tokenVariable does not sound like a secret's name, so only the configuration can tell that it is one.
	tokenVariable = "PAWL_TEST_BOT"
	testBeat      = 30 * time.Millisecond
)

// TestMain is also the process that a test kills.
func TestMain(m *testing.M) {
	if home := os.Getenv("PAWL_TEST_SERVE"); home != "" {
		fmt.Println(app.Serve(context.Background(), config.Home(home), nil, func(s *app.Service) error { return run(context.Background(), s, testBeat) }))
		os.Exit(1)
	}
	// No test is to run across midnight, so it is now about noon.
	time.Local = time.FixedZone("", (12-time.Now().UTC().Hour())*3600)
	_ = os.Setenv(tokenVariable, token)
	_ = os.Setenv(tokenVariable+"_OTHER", "4243:other")
	_ = os.Setenv(tokenVariable+"_BAD", "bot "+token)
	os.Exit(m.Run())
}

// rig is a home whose bot talks to a server of its own. Its App stands for another process.
type rig struct {
	*testing.T
	*server
	world *testenv.World
	app   *app.App
}

func newRig(t *testing.T, repoSettings ...string) *rig {
	t.Parallel()
	r := &rig{T: t, server: newServer(t, testBeat), world: testenv.NewWorld(t)}
	r.configure(tokenVariable)
	r.world.Set("system", "max_attempts: 1")
	for _, setting := range repoSettings {
		r.world.Set("repos", setting)
	}
	var err error
	r.app, err = app.Open(t.Context(), config.Home(r.world.Home), nil)
	r.check(err)
	t.Cleanup(func() { r.check(r.app.Close()) })
	return r
}

func (r *rig) configure(variable string) {
	r.world.Set("system", fmt.Sprintf("telegram: {token_env: %s, allowed_users: [%d], api_url: %q}", variable, owner, r.URL))
}

func (r *rig) check(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) serve(ctx context.Context, beat time.Duration) error {
	return app.Serve(ctx, config.Home(r.world.Home), nil, func(s *app.Service) error { return run(ctx, s, beat) })
}

func (r *rig) start() (stop func()) {
	ctx, cancel := context.WithCancel(context.Background())
	var serving sync.WaitGroup
	beat := r.gap
	serving.Go(func() {
		if err := r.serve(ctx, beat); err != nil {
			r.Error(err)
		}
	})
	stop = func() {
		cancel()
		serving.Wait()
	}
	r.Cleanup(stop)
	return stop
}

// spawn is start in a process of its own.
func (r *rig) spawn() (kill func()) {
	child := exec.Command(os.Args[0])
	child.Env = append(os.Environ(), "PAWL_TEST_SERVE="+r.world.Home)
	r.check(child.Start())
	kill = sync.OnceFunc(func() {
		_ = child.Process.Kill()
		_ = child.Wait()
	})
	r.Cleanup(kill)
	return kill
}

func (r *rig) hasTasks(want int) {
	r.Helper()
	r.settle()
	if tasks, err := r.app.Ledger.Tasks(r.Context(), ledger.Filter{}); err != nil || len(tasks) != want {
		r.Fatalf("there are %d tasks, and not %d (%v)", len(tasks), want, err)
	}
}

func (r *rig) scheduledRun(tasks ...string) {
	if len(tasks) > 0 {
		r.world.Idea(tasks...)
		_, err := r.app.Plan(r.Context())
		r.check(err)
	}
	_, err := r.app.Run(r.Context(), engine.Options{})
	r.check(err)
}

func (r *rig) log() string {
	data, _ := os.ReadFile(config.Home(r.world.Home).RunLog(task.DayOf(time.Now())))
	return string(data)
}

func (r *rig) same(got, want any) {
	r.Helper()
	if got != want {
		r.Fatalf("got %v, want %v", got, want)
	}
}

func (r *rig) has(text, part string) {
	r.Helper()
	if !strings.Contains(text, part) {
		r.Fatalf("%q is not in %q", part, text)
	}
}

// heldUp makes the implementer wait until the returned function is called.
func (r *rig) heldUp() (release func()) {
	r.world.On("implement", `until [ -f "$dir/go" ]; do sleep 0.05; done; honest`)
	return func() { r.world.On("go", "") }
}

func TestATaskHasOneProgressMessageAndASummaryAtTheRealPace(t *testing.T) {
	r := newRig(t)
	r.gap = time.Second
	release := r.heldUp()
	r.start()
	r.say("Calc: Add alpha")
	progress := r.expect("t1 calc: Add alpha", "running, at implement")
	release()
	r.expect("t1 is committed", "src/alpha.sh +1 -0", "Tests: sh check.sh", "Cost: unknown")
	r.expect("Commit: " + r.world.Git("rev-parse", "main")[:12])
	r.same(r.expect("Now: committed").id, progress.id)
	r.same(len(r.sent()), 2)
}

func TestEveryCommand(t *testing.T) {
	r := newRig(t)
	r.world.On("implement.beta", "honest; broken; echo '*bold* <b>_x_ [a](b)'")
	r.world.On("implement.slow", "sleep 60")
	r.start()
	for _, step := range [][]string{
		{"/start", "/followup ID TEXT"},
		{"hello", "Nothing was done"},
		{"calc:", "put its repo first"},
		{"/idea calc: Support units", "Added to the inbox, line"},
		{"calc: Add beta", "t1 is parked (VERIFY_FAIL)", "Next: /retry t1"},
		{"/logs t1", "rolled back", "*bold* <b>_x_ [a](b)"},
		{"/diff 1", "+beta() {"},
		{"/STATUS@pawl_bot", "Now: ", "Needs you", "→ /retry t1"},
		{"/retry", "Write it as /retry ID"},
		{"/retry t9", "there is no task t9; /tasks lists"},
		{"/followup t1\nAdd gamma", "t2 is committed"},
		{"/ask What does add do?", "t3 is answered", "It adds two numbers."},
		{"/approve t3", "nothing to decide on"},
		{"/projects", "calc: 1 answered, 1 committed, 1 parked"},
		{"/tasks calc parked", "t1 calc: Add beta - parked"},
		{"/usage 2", "In 2 days: ", "junior: 2 calls, cost unknown"},
		{"/report", "calc: 1 commit"},
		{"/report soon", "soon"},
		{"/git", "calc, on main: no remote; 0 uncommitted files"},
		{"/git calc rebase", "not on the menu"},
		{"/git calc push --force", "Write it as /git"},
		{"calc: Add slow", "t4 calc", "running"},
		{"/cancel t4", "t4 is cancelled"},
		{"/stop", "Stopped."},
		{"/retry t4", "t4 is ready"},
	} {
		before := len(r.sent())
		r.say(step[0])
		r.until(fmt.Sprintf("%q", step), func() bool {
			for _, m := range r.messages[before:] {
				if holds(m.text, step[1:]) {
					return true
				}
			}
			return false
		})
	}
	r.expect("t4 calc", "the kill switch is set")
	r.world.On("implement.slow", "honest")
	r.say("/resume")
	r.expect("t4 is committed")
	r.until("the run to end", func() bool { return !r.app.Running() })
	r.world.Write(testenv.Files{"NOTES.md": "Mine.\n"})
	r.say("/git calc commit Add my notes")
	r.until("the commit", func() bool { return r.world.Git("log", "-1", "--format=%s") == "Add my notes" })
}

func TestStrangersAndGroupsLearnOnlyThatItIsPrivate(t *testing.T) {
	r := newRig(t, "land: approve")
	r.scheduledRun("alpha")
	r.start()
	card := r.expect("May this land?")
	inGroup := from(owner, "calc: Add beta")
	inGroup.Chat = models.Chat{ID: -100, Type: models.ChatTypeSupergroup}
	r.push(models.Update{Message: inGroup})
	for _, text := range []string{"calc: Add beta", "/stop", "/approve t1"} {
		r.push(models.Update{Message: from(stranger, text)})
	}
	r.push(models.Update{EditedMessage: from(owner, "calc: Add beta")})
	r.same(r.press(stranger, card, "Approve"), private)
	r.until("both to be told", func() bool { return !r.free[stranger].IsZero() && !r.free[-100].IsZero() })
	r.hasTasks(1)
	for _, m := range r.sent() {
		r.same(m.chat != owner, m.text == private)
	}
	held, err := r.app.Ledger.Task(r.Context(), 1)
	r.check(err)
	r.same(held.AwaitsApproval(time.Now()) && !r.app.Stopped(), true)
	r.has(r.log(), "user 666 wrote")
}

func TestButtonsAreBoundToTheCandidate(t *testing.T) {
	r := newRig(t, "land: approve")
	r.start()
	r.scheduledRun("alpha")
	old := r.expect("May this land?", "Evidence", "+alpha() {", "/approve t1")
	r.world.On("implement", "honest other")
	_, err := r.app.Retry(r.Context(), 1)
	r.check(err)
	r.scheduledRun()
	card := r.expect("May this land?", "+other() {")
	r.same(len(r.sent()[old.id-1].buttons), 0)
	r.has(r.press(owner, old, "Approve"), "has changed since it was shown")

	typedEarlier := from(owner, "/approve t1")
	typedEarlier.Date -= 60
	r.push(models.Update{Message: typedEarlier})
	r.expect("has changed since you wrote that")

	r.has(r.press(owner, card, "Approve"), "t1 is approved")
	r.expect("t1 is committed", "src/other.sh")
	r.has(r.press(owner, card, "Reject"), "already approved")
	r.same(r.world.Calls("implement"), 2)
}

func TestTypedAnswers(t *testing.T) {
	r := newRig(t, "land: approve")
	r.start()
	r.say("calc: Force push over the history, and add alpha")
	r.expect("May this start?")
	r.same(r.world.Calls(""), 0)
	r.say("/approve t1")
	r.expect("May this land?")
	r.say("/reject t1 Too clever")
	r.expect("t1 is parked", "The owner rejected it: Too clever")
}

func TestEachUpdateIsHandledOnceWhateverItsID(t *testing.T) {
	r := newRig(t)
	r.check(app.Stop(r.app.Config.Home))
	r.forgetful = true
	stop := r.start()
	first := r.say("calc: Add alpha")
	// Replies overtake progress messages, so settling does not wait for one.
	r.expect("t1 calc")
	r.hasTasks(1)
	stop()
	r.start()
	r.hasTasks(1)
	r.with(func() { r.forgetful = false })
	r.push(first)
	// Telegram starts again lower only after days of quiet.
	r.until("a long poll", func() bool { return len(r.pending) == 0 && r.waiting })
	r.with(func() { r.nextID = 6 })
	r.push(r.say("calc: Add beta"))
	r.hasTasks(2)
	r.same(len(r.sent("t1 calc")), 1)
}

func TestAnotherBotsIDsDoNotCount(t *testing.T) {
	r := newRig(t)
	update := r.say("/projects")
	theirs := ledger.ChatUpdate{Bot: botID + 1, ID: update.ID}
	_, err := r.app.Ledger.BeginUpdate(r.Context(), theirs)
	r.check(errors.Join(err, r.app.Ledger.FinishUpdate(r.Context(), theirs)))
	r.start()
	r.expect("calc: no tasks yet")
}

func TestADoubtfulMessageAsksFirst(t *testing.T) {
	r := newRig(t)
	r.check(app.Stop(r.app.Config.Home))
	for _, text := range []string{"calc: Add alpha", "/projects"} {
		stale := from(owner, text)
		stale.Date -= 3 * 3600
		r.push(models.Update{Message: stale})
	}
	_, err := r.app.Ledger.BeginUpdate(r.Context(), ledger.ChatUpdate{Bot: botID, ID: r.say("calc: Add beta").ID})
	r.check(err)
	stop := r.start()
	stale, interrupted := r.expect("You sent this 3h", "Add alpha"), r.expect("may have been done already", "Add beta")
	r.expect("calc: no tasks yet")
	r.hasTasks(0)
	stop()
	r.start()
	r.same(r.press(owner, interrupted, "Forget it"), "Forgotten")
	r.has(r.press(owner, interrupted, "Run it"), "already answered")
	r.same(r.press(owner, stale, "Run it"), "Confirmed")
	r.has(r.press(owner, stale, "Run it"), "already answered")
	r.hasTasks(1)
}

func TestAKillMidTaskOrWhileAnApprovalWaitsLosesNothing(t *testing.T) {
	r := newRig(t, "land: approve")
	r.forgetful = true
	release := r.heldUp()
	kill := r.spawn()
	r.say("calc: Add alpha")
	progress := r.expect("running, at implement")
	r.until("the agent to start", func() bool { return r.world.Calls("implement") == 1 })
	r.settle()
	kill()

	calls := r.world.Calls("")
	kill = r.spawn()
	r.same(r.expect("cut off; /resume").id, progress.id)
	r.hasTasks(1)
	r.same(r.world.Calls(""), calls)
	release()
	r.say("/resume")
	card := r.expect("May this land?")
	r.settle()
	kill()

	calls = r.world.Calls("")
	r.start()
	r.press(owner, card, "Approve")
	r.expect("t1 is committed")
	r.same(r.expect("Now: committed").id, progress.id)
	r.hasTasks(1)
	r.same(len(r.sent("May this land?")), 0)
	r.same(r.world.Calls(""), calls)
}

func TestAStopWhileAPostIsUnderWayDoesNotRepeatIt(t *testing.T) {
	r := newRig(t, "land: approve")
	stops := make(chan context.CancelFunc, 1)
	r.taken = func(text string) {
		if strings.HasPrefix(text, "May this land?") || strings.HasPrefix(text, "t1 is committed") {
			select {
			case stop := <-stops:
				stop()
			default:
			}
		}
	}
	serveUntilThen := func() {
		ctx, stop := context.WithTimeout(r.Context(), time.Minute)
		defer stop()
		stops <- stop
		r.check(r.serve(ctx, testBeat))
	}
	r.scheduledRun("alpha")
	serveUntilThen()
	r.say("/approve t1")
	serveUntilThen()
	// The first card was closed, and a second would have been too.
	r.same(len(r.sent("no longer waiting")), 1)
	r.same(len(r.sent("t1 is committed")), 1)
	posts, err := r.app.Ledger.Posts(r.Context(), botID, owner)
	r.check(err)
	r.same(len(posts), 0)
}

func TestItObeys429And409AndHidesTheToken(t *testing.T) {
	r := newRig(t)
	limited := refusal{status: http.StatusTooManyRequests, description: "Too Many Requests", retryAfter: 1}
	conflict := refusal{status: http.StatusConflict, description: "Conflict: terminated by other getUpdates request"}
	r.faults["getUpdates"] = []refusal{conflict, conflict, limited, {status: http.StatusBadGateway, description: "no route to /bot" + token}}
	r.faults["sendMessage"] = []refusal{limited, {status: http.StatusBadGateway}}
	r.start()
	r.say("/tasks " + token)
	r.expect("is neither a repo")
	r.settle()
	r.same(len(r.sent()), 2)
	r.same(strings.Count(r.log(), "another program is polling"), 1)

	// Go's own errors print the address.
	r.with(func() { r.down = true })
	r.until("a warning", func() bool { return strings.Contains(r.log(), "/getUpdates") })
	r.same(strings.Contains(r.log(), secret), false)
	r.same(strings.Contains(r.app.Redact("a "+token), secret), false)
}

func TestATokenThatCannotWorkIsSaidAtTheStart(t *testing.T) {
	r := newRig(t)
	for suffix, want := range map[string]string{"_UNSET": "is not set", "_BAD": "does not hold a bot's token", "_OTHER": "was refused"} {
		r.configure(tokenVariable + suffix)
		problem := fmt.Sprint(r.serve(r.Context(), testBeat))
		r.has(problem, want)
		r.same(strings.Contains(problem, secret) || strings.Contains(problem, "4243"+":"), false)
	}
}

func TestLongAnswersAndDiffsKeepToTheLimits(t *testing.T) {
	r := newRig(t, "land: approve")
	r.world.Write(testenv.Files{".env": "API_KEY=" + "hunter2" + "hunter2hunter2\n"})
	testenv.Files{"long": strings.Repeat("😀", 3000) + "hunter2" + "hunter2hunter2 \xff end\n"}.Write(t, r.world.Agent)
	r.world.On("ask", `cat "$dir/long"`)
	r.world.On("implement", `honest; printf '# a\033b\r\n' >> src/alpha.sh; for i in $(seq 100); do echo "# $i 😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀😀"; done >> src/alpha.sh`)
	r.start()
	r.say("/ask calc: Why?")
	r.expect("😀", " end")
	r.same(strings.Count(fmt.Sprint(r.sent()), "😀"), 3000)
	r.same(len(r.sent("hunter2")), 0)
	r.say("calc: Add alpha")
	r.same(len(r.expect("May this land?", "+# a‹U+001B›b\n", "[Cut here. /diff t2", "/approve t2").buttons), 2)
}

func TestADeletedProgressMessageIsSentAgain(t *testing.T) {
	r := newRig(t)
	release := r.heldUp()
	r.start()
	r.say("calc: Add alpha")
	gone := r.expect("running, at implement")
	r.with(func() { r.messages[gone.id-1].chat = 1 })
	release()
	r.same(r.expect("Now: committed").chat, int64(owner))
}

func TestAFaultInTheConfigurationLeavesOnlyStoppingAndLooking(t *testing.T) {
	r := newRig(t)
	r.start()
	r.settle()
	r.check(os.WriteFile(filepath.Join(r.world.Home, "config", "repos.yaml"), []byte("repoes: []\n"), 0o600))
	for end := time.Now().Add(time.Minute); len(r.sent("has a fault")) == 0 && time.Now().Before(end); r.settle() {
		r.say("/status")
	}
	r.say("calc: Add alpha")
	r.say("/stop")
	r.hasTasks(0)
	r.same(r.app.Stopped(), true)
	r.say("/cancel t1")
	r.expect("there is no task t1")
}
