package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

func TestOutputKeepsItsOrderAndTheExitIsReported(t *testing.T) {
	result, output := mustRun(t, self("say:1", "warn:2", "say:3", "exit:4"))
	if result.Exit != 4 || result.End != Exited || output != "1\n2\n3\n" {
		t.Fatalf("%+v %q", result, output)
	}
}

func TestInputArrivesWholeOnOneLongLine(t *testing.T) {
	input := strings.Repeat("x", 300<<10) + "\r\nab\r\n"
	spec := self("cat")
	spec.Stdin = strings.NewReader(input)
	if _, output := mustRun(t, spec); output != input {
		t.Fatalf("got %d of %d bytes", len(output), len(input))
	}
}

func TestInputMayBeAbsentUnreadOrEndless(t *testing.T) {
	blocked, feed := io.Pipe()
	defer func() { _ = feed.Close() }()
	for step, input := range map[string]io.Reader{"cat": nil, "say:x": strings.NewReader(strings.Repeat("x", 1<<20)), "say:y": blocked} {
		spec := self(step)
		spec.Stdin = input
		if result, _ := mustRun(t, spec); result.Exit != 0 {
			t.Errorf("%s: %+v", step, result)
		}
	}
}

func TestEnvironmentIsOnlyWhatIsGivenAndPWDFollowsDir(t *testing.T) {
	t.Setenv("NOT_GIVEN", "leak")
	spec := self("env:NOT_GIVEN", "env:PWD")
	spec.Dir, spec.Env = t.TempDir(), []string{childVariable + "=1", "PWD=/elsewhere"}
	if _, output := mustRun(t, spec); output != "\n"+spec.Dir+"\n" {
		t.Fatalf("%q", output)
	}
}

func TestShellTakesQuotedPaths(t *testing.T) {
	spec := self()
	spec.Shell, spec.Path = fmt.Sprintf(`"%s" "say:a b" && "%[1]s" exit:3`, spec.Path), ""
	if result, output := mustRun(t, spec); result.Exit != 3 || output != "a b\n" {
		t.Fatalf("%+v %q", result, output)
	}
}

func TestProgramIsFoundOnTheSpecsPath(t *testing.T) {
	spec := self("say:found")
	dir, name := filepath.Split(spec.Path)
	spec.Path, spec.Env = name, append(spec.Env, "PATH="+dir)
	if _, output := mustRun(t, spec); output != "found\n" {
		t.Fatalf("%q", output)
	}
	t.Chdir(dir)
	spec.Env = append(spec.Env, "PATH=.")
	if _, err := Run(t.Context(), spec); !errors.Is(err, ErrNotFound) {
		t.Fatalf("a relative PATH entry was used: %v", err)
	}
}

func TestFailureToStartNamesItsCause(t *testing.T) {
	gone := filepath.Join(t.TempDir(), "gone")
	if _, err := Run(t.Context(), Spec{Path: gone}); !errors.Is(err, ErrNotFound) {
		t.Errorf("missing program: %v", err)
	}
	spec := self()
	spec.Dir = gone
	if _, err := Run(t.Context(), spec); err == nil || errors.Is(err, ErrNotFound) || !strings.Contains(err.Error(), gone) {
		t.Errorf("missing folder: %v", err)
	}
	if _, err := Run(t.Context(), self("say:\x00")); err == nil {
		t.Error("an argument that the system refuses gave no error")
	}
}

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(data []byte) (int, error) { return f(data) }

func TestASlowWriterLosesNothingAndAFailedOneBlocksNothing(t *testing.T) {
	total := 0
	slow := writerFunc(func(data []byte) (int, error) {
		time.Sleep(5 * time.Millisecond)
		total += len(data)
		return len(data), nil
	})
	failed := writerFunc(func([]byte) (int, error) { return 0, os.ErrClosed })
	for _, writer := range []writerFunc{slow, failed} {
		spec := self("flood:300000")
		spec.Stdout, spec.Stderr = writer, writer
		if result, err := Run(t.Context(), spec); err != nil || result.Exit != 0 || total != 300000 {
			t.Fatalf("%+v, %v, %d bytes", result, err, total)
		}
	}
}

func TestBoundsEndTheCall(t *testing.T) {
	for _, c := range []struct {
		timeout, silence time.Duration
		want             End
	}{{50 * time.Millisecond, 0, TimedOut}, {time.Hour, 50 * time.Millisecond, Silent}} {
		spec := self("stubborn", "sleep:60000")
		spec.Timeout, spec.Silence = c.timeout, c.silence
		if result, _ := mustRun(t, spec); result.End != c.want || result.Exit == 0 {
			t.Errorf("want %v, got %+v", c.want, result)
		}
	}
}

func TestTimeSpentWaitingForPawlDoesNotCount(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for want, spec := range map[End]Spec{TimedOut: {Timeout: time.Minute}, Silent: {Silence: time.Minute}} {
			began := time.Now()
			spec.Waiting = func() bool { return time.Since(began) <= time.Hour }
			if end := watch(t.Context(), spec, nil, func() bool { return false }); end != want || time.Since(began) != time.Hour+time.Minute {
				t.Errorf("it %v after %v", end, time.Since(began))
			}
		}
	})
}

func TestLimitsCountWakingTimeAndOutputResetsSilence(t *testing.T) {
	bounds := limits{timeout: 10 * time.Second, silence: 3 * time.Second}
	ends := []End{
		bounds.advance(8*time.Hour, false),
		bounds.advance(2*time.Second, false),
		bounds.advance(2*time.Second, true),
		bounds.advance(2*time.Second, false),
		bounds.advance(2*time.Second, false),
		bounds.advance(2*time.Second, true),
	}
	if want := []End{Exited, Exited, Exited, Exited, Silent, TimedOut}; !slices.Equal(ends, want) {
		t.Fatal(ends)
	}
}

func TestNothingOutlivesAnExit(t *testing.T) {
	for _, how := range []string{"plain", "detached", "unmarked"} {
		file := victimFile(t)
		result, output := mustRun(t, self("spawn:"+how, file, "say:done"))
		if pid := awaitVictim(file); pid == 0 || alive(pid) || result.Exit != 0 || output != "done\n" {
			t.Errorf("%s: grandchild %d, %+v, %q", how, pid, result, output)
		}
	}
}

func TestCancelEndsItsOwnTreeAndNoOther(t *testing.T) {
	begin := func() (victim int, end func() Result) {
		file := victimFile(t)
		ctx, cancel := context.WithCancel(t.Context())
		results := make(chan Result, 1)
		go func() {
			result, _ := Run(ctx, self("spawn:detached,unmarked", file, "sleep:60000"))
			results <- result
		}()
		return awaitVictim(file), func() Result { cancel(); return <-results }
	}
	first, endFirst := begin()
	second, endSecond := begin()
	defer endSecond()
	if result := endFirst(); result.End != Cancelled || alive(first) || !alive(second) {
		t.Fatalf("%+v; first alive: %v, second alive: %v", result, alive(first), alive(second))
	}
}

func TestNothingOutlivesAKilledOwner(t *testing.T) {
	child, grandchild := victimFile(t), victimFile(t)
	spec := self("run", "spawn:detached", grandchild, "stubborn", "victim:"+child)
	owner := exec.Command(spec.Path, spec.Args...)
	owner.Env = spec.Env
	if err := owner.Start(); err != nil {
		t.Fatal(err)
	}
	pids := []int{awaitVictim(child), awaitVictim(grandchild)}
	_ = owner.Process.Kill()
	_ = owner.Wait()
	if slices.Contains(pids, 0) || !eventually(func() bool { return !slices.ContainsFunc(pids, alive) }) {
		t.Fatalf("processes %v", pids)
	}
}

func TestConcurrentCallsKeepApart(t *testing.T) {
	var calls sync.WaitGroup
	for i := range 16 {
		calls.Go(func() {
			var output strings.Builder
			spec := self(fmt.Sprint("say:", i), fmt.Sprint("sleep:", i))
			spec.Stdout = &output
			if result, err := Run(t.Context(), spec); err != nil || result.Exit != 0 || output.String() != fmt.Sprintln(i) {
				t.Errorf("%d: %+v, %v, %q", i, result, err, output.String())
			}
		})
	}
	calls.Wait()
}

func TestPipeAnswersUntilClosed(t *testing.T) {
	pipe, err := Start(self("cat"))
	if err != nil {
		t.Fatal(err)
	}
	answers := bufio.NewReader(pipe.Stdout)
	for _, question := range []string{"one\n", "two\n"} {
		_, _ = io.WriteString(pipe.Stdin, question)
		if answer, err := answers.ReadString('\n'); answer != question {
			t.Fatalf("%q, %v", answer, err)
		}
	}
	if err := errors.Join(pipe.Close(), pipe.Close()); err != nil {
		t.Fatal(err)
	}
	if _, err := answers.ReadByte(); err == nil {
		t.Fatal("still open")
	}
}

func TestPipeEndsAChildThatStays(t *testing.T) {
	file := victimFile(t)
	pipe, err := Start(self("victim:" + file))
	if err != nil {
		t.Fatal(err)
	}
	pid := awaitVictim(file)
	if _ = pipe.Close(); pid == 0 || alive(pid) {
		t.Fatalf("process %d", pid)
	}
}
