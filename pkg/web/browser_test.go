package web_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"

	"pawl/pkg/internal/testenv"
)

// browser is headless Chromium, the size of a phone.
type browser struct {
	t   testing.TB
	ctx context.Context
}

// openBrowser fails the test on any exception or breach of the content policy.
func openBrowser(t testing.TB) *browser {
	testenv.Need(t, "chromium")
	options := []chromedp.ExecAllocatorOption{chromedp.ExecPath("chromium"), chromedp.Env(noonZone), chromedp.WSURLReadTimeout(patience), chromedp.Flag("no-sandbox", os.Geteuid() == 0)}
	for flag := range strings.FieldsSeq("headless disable-gpu disable-quic no-first-run disable-background-networking disable-component-update disable-sync disable-dev-shm-usage hide-scrollbars") {
		options = append(options, chromedp.Flag(flag, true))
	}
	// The browser looks up no name but the loopback address.
	options = append(options, chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"))
	ctx, stopProcess := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, stopTab := chromedp.NewContext(ctx)
	var watching sync.WaitGroup
	t.Cleanup(func() {
		_ = chromedp.Cancel(ctx)
		stopTab()
		stopProcess()
		watching.Wait()
	})
	must(t, chromedp.Do(ctx, chromedp.EmulateViewport(390, 844)))
	exceptions, entries := chromedp.Events(ctx, runtime.ExceptionThrown), chromedp.Events(ctx, log.EntryAdded)
	watching.Go(func() {
		for thrown, err := range exceptions {
			if err == nil {
				t.Errorf("the page threw %+v", thrown.ExceptionDetails.Exception)
			}
		}
	})
	watching.Go(func() {
		for added, err := range entries {
			if err == nil && added.Entry.Source == log.EntrySourceSecurity {
				t.Error(added.Entry.Text)
			}
		}
	})
	return &browser{t, ctx}
}

func (b *browser) run(action chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	must(b.t, chromedp.Do(ctx, action))
}

func evaluate[T any](b *browser, script string) T {
	b.t.Helper()
	ctx, cancel := context.WithTimeout(b.ctx, patience)
	defer cancel()
	value, err := chromedp.Run(ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	must(b.t, err)
	return value
}

// await waits for a visible element that holds a text, and of which a function is true.
func (b *browser) await(selector, text, test string) {
	b.t.Helper()
	script := fmt.Sprintf(`[...document.querySelectorAll(%q)].some((e) => e.checkVisibility() && !e.disabled && e.textContent.includes(%q) && (%s)(e))`, selector, text, test)
	for deadline := time.Now().Add(patience); !evaluate[bool](b, script); time.Sleep(40 * time.Millisecond) {
		if time.Now().After(deadline) {
			b.t.Fatalf("no %s with %q; the page says:\n%s", selector, text, evaluate[string](b, "document.body.innerText"))
		}
	}
}

func (b *browser) see(selector, text string) {
	b.t.Helper()
	b.await(selector, text, "() => true")
}

// click waits until nothing covers the element. It looks and clicks in one script, since a live page may be drawn again between two.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	b.await(selector, text, `(e) => {
		e.scrollIntoView({block: "center"});
		const box = e.getBoundingClientRect();
		const reached = e.contains(document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2));
		if (reached) e.focus(), e.click();
		return reached;
	}`)
}

// visit returns once the tab's page has taken the place of the last.
func (b *browser) visit(tab string) {
	b.t.Helper()
	b.click("nav a", tab)
	b.see("nav a[aria-current]", tab)
}

func (b *browser) keys(text string) {
	b.t.Helper()
	b.run(chromedp.KeyEvent(text))
}

func (b *browser) signIn(s *site) {
	b.t.Helper()
	b.run(chromedp.Navigate("http://" + s.address + "/"))
	b.see("input[type=password]", "")
	b.keys(testPassword + "\r")
	b.see("h1", "Today")
}

func (b *browser) submit(text string) {
	b.t.Helper()
	b.visit("New")
	b.see("select", "calc")
	b.keys(text)
	b.click("button", "Start the task")
}

const markup = `<img src=x onerror=document.title=1><b>bold</b>`

func TestBrowserTakesATaskToItsCommit(t *testing.T) {
	b, s := openBrowser(t), newSite(t)
	s.Set("repos", "land: approve")
	release := s.holdAgent(`echo 'Thinking of `+markup+`'`, `honest; echo '# calc `+markup+`' > README.md; echo 'add() { echo $(($2 + $1)); }' > src/add.sh; echo Finished.`)
	s.start()

	b.run(chromedp.Navigate("http://" + s.address + "/"))
	b.see("input[type=password]", "")
	b.keys("not the password\r")
	b.see("[role=alert]", "not the password")
	b.signIn(s)
	b.submit("Add " + markup + " alpha")
	b.see("h1", markup)
	b.see(".words", "Thinking of "+markup)
	b.see(".badge", "Live")
	b.visit("Today")
	b.click("a.row:has(.track)", markup)

	release()
	b.see(".words", "Finished.")
	b.see(".line.added", "# calc "+markup)
	b.see(".line.added mark", "2")
	b.see(".evidence", "")
	equal(t, "elements made from markup", evaluate[int](b, `document.querySelectorAll("main img, main b").length`), 0)
	equal(t, "the page's width", evaluate[int](b, `document.documentElement.scrollWidth`), 390)
	b.click(".file summary", "README.md")
	b.see(".file:not([open]) summary", "README.md")
	equal(t, "commits before the approval", s.Git("rev-list", "--count", "main"), "1")

	b.click("button", "Approve")
	b.see(".notice", "Landed")
	b.see(".commit", s.Git("rev-parse", "--short=8", "main"))
	for _, tab := range [][3]string{{"Today", ".row", markup}, {"Reports", ".row", "You approved it"}, {"Git", ".aside", "main"}, {"Backlog", ".empty", "No planned work"}} {
		b.visit(tab[0])
		b.see(tab[1], tab[2])
	}

	cached := evaluate[string](b, `navigator.serviceWorker.ready.then(async () => (await (await caches.open((await caches.keys())[0])).keys()).map((r) => r.url).join(" "))`)
	contains(t, cached, "/js/main.js")
	equal(t, "the API is cached", strings.Contains(cached, "/api/"), false)
	install, err := chromedp.Call(b.ctx, page.GetInstallabilityErrors, cdp.Empty{})
	must(t, err)
	for _, obstacle := range install.InstallabilityErrors {
		t.Error("the app cannot be installed: " + obstacle.ErrorID)
	}
	equal(t, "cookies that a script can read", evaluate[string](b, "document.cookie"), "")
	s.pawl("another "+testPassword, "password")
	b.see("button", "Sign in")
}

func TestBrowserOutlastsAKill(t *testing.T) {
	b, s := openBrowser(t), newSite(t)
	s.Set("drivers", "  absent: {driver: command, command: [no-such-agent]}")
	release := s.holdAgent("echo Thinking.", "honest")
	b.signIn(s.start())
	b.visit("New")
	b.see("select:has(option[value=absent]:disabled)", "absent · unavailable")
	b.visit("Today")
	b.submit("Add alpha")
	b.see(".words", "Thinking.")
	evaluate[bool](b, "navigator.serviceWorker.ready.then(() => true)")

	calls := s.Calls("")
	s.kill()
	b.see(".link", "Offline")
	b.run(chromedp.Reload())
	b.see(".notice", "cannot be reached")
	release()
	s.startAt(s.address)
	b.see(".badge", "Interrupted")
	equal(t, "calls after the restart", s.Calls(""), calls)
	b.click("button", "Take it up again")
	b.see(".notice", "Landed")

	s.pawl("", "stop")
	b.click("textarea", "")
	b.keys("Add beta")
	b.click("button", "Send the follow-up")
	b.see(".task-facts", "after t1")
	b.click(".notice button", "Resume")
	b.see(".notice", "Landed")

	b.visit("New")
	b.see("select", "calc")
	b.keys("Support " + markup)
	b.click(".segments label", "Idea")
	b.click("button", "Add to the inbox")
	b.see(".entry", "Support "+markup)

	s.Write(testenv.Files{"notes.txt": "mine\n"})
	b.visit("Git")
	b.see("button", "Commit")
	b.click("input[name=message]", "")
	b.keys("Keep notes\r")
	b.see(".notice", "Committed 1 file")
	b.click("button", "Sign out")
	b.see("button", "Sign in")
}
