package tui

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	tea "charm.land/bubbletea/v2"
	"github.com/charmbracelet/x/ansi"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/engine"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/ledger"
	"pawl/pkg/report"
	"pawl/pkg/task"
)

// desk is a model on a real home. It runs each command at once, and other stands for another process.
type desk struct {
	testing.TB
	*testenv.World
	model *model
	other *app.App
	quit  bool
}

func newDesk(t testing.TB, settings ...string) *desk {
	d := &desk{TB: t, World: testenv.NewWorld(t)}
	d.Set("system", "max_attempts: 1")
	for _, setting := range settings {
		d.Set("repos", setting)
	}
	own := &ownWork{running: map[task.ID]bool{}}
	service, err := app.NewService(t.Context(), config.Home(d.Home), own)
	d.check(err)
	d.other, err = app.Open(t.Context(), config.Home(d.Home), nil)
	d.check(err)
	t.Cleanup(func() {
		d.check(service.Close())
		d.check(d.other.Close())
	})
	d.model = newModel(t.Context(), service, own)
	// What the screen says fades with time, however slow the machine.
	opened := time.Now()
	d.model.now = func() time.Time { return opened }
	return d
}

func (d *desk) check(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *desk) plan(tasks ...string) {
	d.Idea(tasks...)
	_, err := d.other.Plan(d.Context())
	d.check(err)
	d.refresh()
}

func (d *desk) run() {
	_, err := d.other.Run(d.Context(), engine.Options{})
	d.check(err)
	d.refresh()
}

func (d *desk) refresh() { d.do(d.model.refresh()) }

func (d *desk) do(cmd tea.Cmd) {
	if cmd == nil {
		return
	}
	switch msg := cmd().(type) {
	case tea.BatchMsg:
		for _, each := range msg {
			d.do(each)
		}
	case tea.QuitMsg:
		d.quit = true
	default:
		d.send(msg)
	}
}

func (d *desk) send(msg tea.Msg) {
	_, cmd := d.model.Update(msg)
	d.do(cmd)
}

var namedKeys = map[string]rune{
	"enter": tea.KeyEnter, "esc": tea.KeyEscape, "tab": tea.KeyTab, "up": tea.KeyUp, "down": tea.KeyDown, "left": tea.KeyLeft,
	"right": tea.KeyRight, "end": tea.KeyEnd, "home": tea.KeyHome, "backspace": tea.KeyBackspace, "delete": tea.KeyDelete, "pgdown": tea.KeyPgDown,
}

func keyOf(name string) tea.KeyPressMsg {
	if code, named := namedKeys[name]; named {
		return tea.KeyPressMsg{Code: code}
	} else if letter, ok := strings.CutPrefix(name, "ctrl+"); ok {
		return tea.KeyPressMsg{Code: rune(letter[0]), Mod: tea.ModCtrl}
	}
	return tea.KeyPressMsg{Code: []rune(name)[0], Text: name}
}

func (d *desk) press(keys string) {
	for name := range strings.FieldsSeq(keys) {
		d.screen()
		d.send(keyOf(name))
	}
}

func (d *desk) screen() string { return ansi.Strip(d.model.View().Content) }

// sees ignores how the words are spaced.
func (d *desk) sees(texts ...string) {
	d.Helper()
	for _, text := range texts {
		if !strings.Contains(strings.Join(strings.Fields(d.screen()), " "), text) {
			d.Fatalf("%q is not on the screen:\n%s", text, d.screen())
		}
	}
}

// until waits for something to be true of the first task, and then reads the screen anew.
func (d *desk) until(what string, done func(task.Task) bool) task.Task {
	d.Helper()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		t, err := d.other.Ledger.Task(d.Context(), 1)
		if d.check(err); done(t) {
			d.refresh()
			return t
		} else if time.Now().After(deadline) {
			d.Fatalf("%s, and not %s", t.Headline(), what)
		}
	}
}

func (d *desk) await(state task.State) task.Task {
	d.Helper()
	return d.until(string(state), func(t task.Task) bool { return t.State == state })
}

func TestRetryReplanAndCancel(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.refresh()
	d.sees("stopped 0", "Press i to add an idea")
	d.On("implement", "honest; broken")
	d.plan("alpha", "beta:feature:alpha")
	d.sees("backlog 2", "calc: Grow", "m1 First steps 0 of 2 done", "t2 Add beta pending")
	d.run()
	d.sees("stopped 1", "> ! t1 calc: Add alpha parked (VERIFY_FAIL)", "r retry", "p re-plan")
	d.press("r")
	d.sees("stopped 0", "> ○ t1 Add alpha ready")
	d.press("down c n")
	d.sees("t2 Add beta pending")
	d.press("c y")
	d.sees("t2 is cancelled")
	d.press("p y")
	d.sees("m1 First steps not planned yet", "t1 Add alpha dropped")
}

func TestApprovalShowsTheDiffFirstAndLands(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "land: approve")
	d.On("implement", `honest; echo '# calculator' > README.md`)
	d.plan("alpha")
	d.run()
	d.send(tea.WindowSizeMsg{Width: 80, Height: 50})
	d.press("a")
	d.sees("Evidence", "Review by senior: approve", "src/alpha.sh +1 -0", "1 + alpha() {", "Approve t1 as shown?")
	d.press("down y")
	d.await(task.Committed)
	d.sees("t1 committed")
}

func TestAChangedOfferIsNotApprovedUnseen(t *testing.T) {
	t.Parallel()
	d := newDesk(t, "land: approve")
	d.plan("alpha")
	d.run()
	d.press("a")
	d.On("implement", "honest other")
	_, err := d.other.Retry(d.Context(), 1)
	d.check(err)
	d.run()
	d.sees("src/alpha.sh", "no longer what is on offer")
	d.press("y")
	d.sees("has changed since it was shown")
	d.press("enter")
	d.sees("src/other.sh")
	d.press("x N o enter")
	if got := d.await(task.Parked).Detail; got != "The owner rejected it: No" {
		t.Error(got)
	}
}

func TestLanesAndTheKillSwitch(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.On("implement", "sleep 60")
	_, err := d.other.Submit(t.Context(), app.Submission{Text: "Add alpha"})
	d.check(err)
	d.refresh()
	d.press("down r")
	d.until("with its agent", func(task.Task) bool { return d.Calls("implement") == 1 })
	d.sees("a run is on", "running 1", "t1 calc: Add alpha implement", "Direct tasks")
	if d.press("q"); d.quit {
		t.Fatal("it quit without asking, while it ran a task")
	}
	d.press("n s y")
	d.await(task.Ready)
	d.sees("kill switch set", "s resume")
	d.On("implement", "honest")
	d.press("s y")
	d.await(task.Committed)
}

func TestAPastedIdeaIsOneIdeaAndNeverKeys(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.refresh()
	d.send(tea.PasteMsg{Content: "sy"})
	d.press("i")
	d.send(tea.PasteMsg{Content: "calc: Add quotients\r\rand 単位\x1b"})
	d.press("esc i x backspace ! enter")
	d.sees("Added to the inbox")
	if got, _ := os.ReadFile(filepath.Join(d.Home, "ideas", "inbox.md")); !strings.Contains(string(got), "calc: Add quotients\n\nand 単位!\n") || d.other.Stopped() {
		t.Errorf("the inbox holds %q", got)
	}
	d.press("i")
	d.send(tea.PasteMsg{Content: "calc:"})
	d.press("enter")
	d.sees("Not added")
	d.press("i")
	d.sees("calc:")
}

// fill plans epics of five milestones of ten tasks.
func (d *desk) fill(epics int, title string) {
	plan := ledger.NewPlan{Repo: "calc", Idea: title, Epics: make([]ledger.NewEpic, epics)}
	for i := range plan.Epics {
		plan.Epics[i].Title = title
		for range 5 {
			m := ledger.NewMilestone{Title: title}
			for n := range 10 {
				m.Tasks = append(m.Tasks, &ledger.NewTask{Title: fmt.Sprint(title, n), Kind: task.Feature, Instruction: title})
			}
			plan.Epics[i].Milestones = append(plan.Epics[i].Milestones, m)
		}
	}
	d.check(d.other.Ledger.SavePlan(d.Context(), plan))
	d.refresh()
}

func TestANeedOfTheHomeIsCountedAndNamesItsCommand(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.refresh()
	board := d.model.lists.board
	board.Stuck, board.Needs = 1, []report.Need{{Title: "The scheduled run failed", Next: "pawl doctor"}}
	d.model.lists.show(board)
	d.press("a r c enter")
	d.sees("stopped 1", "> ! The scheduled run failed", "Next: pawl doctor")
}

func TestFolds(t *testing.T) {
	t.Parallel()
	d := newDesk(t)
	d.fill(2, "Part")
	d.sees("1-13 of 32")
	d.press("down down left")
	d.sees("> - m1 Part")
	d.press("left down right down")
	d.sees("+ m1 Part", "> · t11 Part0 pending")
	d.press("end")
	d.sees("> + m10 Part")
}

func BenchmarkTenThousandTasks(b *testing.B) {
	d := newDesk(b)
	d.fill(200, "A title of the usual length, for a task ")
	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			d.model.read = time.Time{}
			d.refresh()
		}
	})
	b.Run("key", func(b *testing.B) {
		for b.Loop() {
			d.press("down")
		}
	})
}
