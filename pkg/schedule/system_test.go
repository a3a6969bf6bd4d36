//go:build unix

package schedule

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/internal/testenv"
)

// standIn keeps a file in $HOME/live for each job that a scheduler would start, and logs its calls.
const standIn = `#!/bin/sh
PATH=/usr/bin:/bin
echo "${0##*/} $*" >>"$HOME/calls"
mkdir -p "$HOME/live" && cd "$HOME/live" || exit 9
[ -f ../refuse ] && case "$*" in *-report*) echo denied; exit 1 ;; esac
case "$1 $2" in
"--user enable") touch "${4%.timer}" ;;
"--user disable") rm "${4%.timer}" ;;
"--user is-active") test -f "${3%.timer}" ;;
bootstrap*) name=$(basename "$3" .plist); test -f "$3" && test ! -f "$name" && touch "$name" ;;
bootout*) rm "${2##*/}" ;;
print*) test -f "${2##*/}" ;;
/Create*) test -f "$5" && touch "$3" ;;
/Delete*) rm "$3" ;;
/Query*) test -f "$3" ;;
--what* | -i*) exec sleep 600 ;;
esac
`

// scratchUser gives a test a HOME of its own, and a PATH that holds only stand-ins.
func scratchUser(t *testing.T) string {
	home := t.TempDir()
	for name := range strings.FieldsSeq("systemctl launchctl schtasks systemd-inhibit caffeinate notify-send osascript powershell") {
		if err := os.WriteFile(filepath.Join(home, name), []byte(standIn), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	t.Setenv("HOME", home)
	t.Setenv("PATH", home)
	t.Setenv("XDG_CONFIG_HOME", "")
	return home
}

func count(user, pattern string) int {
	found, _ := filepath.Glob(filepath.Join(user, pattern))
	return len(found)
}

func calls(user string) string {
	data, _ := os.ReadFile(filepath.Join(user, "calls"))
	return string(data)
}

func installable(t *testing.T, goos string) Setup {
	s := sample(t, goos, filepath.Join(t.TempDir(), awkward))
	s.Program = filepath.Join(t.TempDir(), "pawl")
	_ = os.WriteFile(s.Program, slices.Concat(make([]byte, 0x3c), []byte("\x40\x00\x00\x00PE\x00\x00"), make([]byte, 100)), 0o700)
	return s
}

func TestInstallAndRemove(t *testing.T) {
	for _, goos := range []string{"windows", "linux", "darwin"} {
		t.Run(goos, func(t *testing.T) {
			user, first, second := scratchUser(t), installable(t, goos), installable(t, goos)
			step := func(err error, live int) {
				t.Helper()
				if got := count(user, "live/*"); err != nil || got != live {
					t.Fatalf("%v; %d jobs, want %d\n%s", err, got, live, calls(user))
				}
			}
			testenv.Files{"data/pawl.db": "kept", "state/schedule.env": "A=b"}.Write(t, first.Home.Dir())
			step(first.Remove(t.Context()), 0)
			step(first.Install(t.Context()), 4)
			step(first.Install(t.Context()), 4)
			if strings.Contains(calls(user), "bootout") || !first.Active(t.Context(), Run) || second.Active(t.Context(), Run) {
				t.Error(calls(user))
			}
			step(second.Install(t.Context()), 8)
			first.Serve, first.Timetable.Plan = false, 1
			step(first.Install(t.Context()), 7)
			step(first.Remove(t.Context()), 4)
			step(second.Remove(t.Context()), 0)

			testenv.Files{"refuse": ""}.Write(t, user)
			if err := first.Install(t.Context()); err == nil || !strings.Contains(err.Error(), "denied") {
				t.Error(err)
			}
			step(nil, 0)
			if count(user, ".config/systemd/user/*")+count(user, "Library/LaunchAgents/*")+len(Results(first.Home)) > 0 {
				t.Error("something is left")
			}
			if !exists(first.Home.Database()) || !exists(EnvFile(first.Home)) {
				t.Error("data was lost")
			}
		})
	}
}

func TestRunAsGivesThePasswordOnlyToTheScheduler(t *testing.T) {
	user, s := scratchUser(t), installable(t, "windows")
	s.RunAs, s.Account, s.Password = true, "pawl", "hunter2"
	if err := s.Install(t.Context()); err != nil || !strings.Contains(calls(user), "/RU pawl /RP hunter2") {
		t.Fatal(err, calls(user))
	}
	file := mustFiles(t, s)[0]
	if kept, _ := os.ReadFile(setupFile(s.Home)); strings.Contains(string(kept)+file.Text(), "hunter2") || elements(t, file)["LogonType"][0] != "Password" {
		t.Error(string(kept), file.Text())
	}
	testenv.Files{"refuse": ""}.Write(t, user)
	if err := s.Remove(t.Context()); err == nil || !strings.Contains(err.Error(), "elevated") {
		t.Errorf("a task that could not be removed: %v", err)
	}
}

func TestSystemdAcceptsTheUnits(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("systemd is Linux's")
	}
	testenv.Need(t, "systemd-analyze")
	for _, folder := range []string{awkward, "R&D 100% %h"} {
		dir := t.TempDir()
		s := sample(t, "linux", "/home/"+awkward+`\`)
		s.Program = filepath.Join(dir, folder, "pawl")
		files, args := mustFiles(t, s), []string{"verify", "--user", "--recursive-errors=no"}
		if err := WriteFiles(dir, append(files, File{Name: folder + "/pawl"})); err != nil || os.Chmod(s.Program, 0o700) != nil {
			t.Fatal(err)
		}
		for _, file := range files {
			args = append(args, filepath.Join(dir, file.Name))
		}
		verify := exec.Command("systemd-analyze", args...)
		verify.Env = []string{"XDG_RUNTIME_DIR=" + dir, "HOME=" + dir}
		if output, err := verify.CombinedOutput(); err != nil || strings.Contains(string(output), "pawl-") {
			t.Errorf("%v\n%s", err, output)
		}
		// The debug dump shows what systemd made of the text.
		verify = exec.Command("systemd-analyze", args[:4]...)
		verify.Env = []string{"XDG_RUNTIME_DIR=" + dir, "HOME=" + dir, "SYSTEMD_LOG_LEVEL=debug"}
		output, _ := verify.CombinedOutput()
		for _, want := range []string{"Environment: PATH=/" + awkward, `--home "/home/R&D 100% \"\$\$HOME\" it's <`} {
			if !strings.Contains(string(output), want) {
				t.Errorf("systemd did not read %s", want)
			}
		}
	}
}

func TestEnvironmentIsCarriedWithoutSecrets(t *testing.T) {
	user, s := scratchUser(t), installable(t, "linux")
	link := filepath.Join(t.TempDir(), "this-shell")
	_ = os.Symlink(user, link)
	for name, value := range map[string]string{
		"PATH": link + ":.", "JAVA_HOME": "/jdk", "CODEX_HOME": "/codex", "MY_API_KEY": "hunter2hunter2",
		"HTTPS_PROXY": "http://me:" + "hunter3hunter3@proxy.invalid", "PIP_INDEX_URL": "https://me:" + "hunter4@index.invalid/simple",
	} {
		t.Setenv(name, value)
	}
	var err error
	if s.Env, err = CaptureEnv(); err != nil || s.Install(t.Context()) != nil {
		t.Fatal(err)
	}
	if kept, _ := os.ReadFile(setupFile(s.Home)); strings.Contains(string(kept), "hunter") {
		t.Error("a secret was recorded")
	}
	for name := range s.Env {
		t.Setenv(name, "/bare")
	}
	_ = os.Remove(link)
	testenv.Files{"state/schedule.env": "\ufeff# keys\r\nMY_API_KEY = \"a$b#c\"\r\n"}.Write(t, s.Home.Dir())
	if err := RestoreEnv(s.Home); err != nil || os.ExpandEnv("$JAVA_HOME $CODEX_HOME $MY_API_KEY") != "/jdk /codex a$b#c" {
		t.Error(err, os.ExpandEnv("$JAVA_HOME $CODEX_HOME $MY_API_KEY"))
	}
	if _, err := exec.LookPath("systemctl"); err != nil || !strings.HasSuffix(os.Getenv("PATH"), ":/bare") {
		t.Error(err, os.Getenv("PATH"))
	}
}

func TestKeepAwakeHoldsAProcessUntilReleased(t *testing.T) {
	user, delay, mark := scratchUser(t), awakeDelay, systemdMark
	awakeDelay, systemdMark = 0, user
	defer func() { awakeDelay, systemdMark = delay, mark }()
	release := KeepAwake()
	for deadline := time.Now().Add(time.Minute); calls(user) == "" && time.Now().Before(deadline); {
		time.Sleep(poll)
	}
	if release(); strings.Count(calls(user), "\n") != 1 {
		t.Error(calls(user))
	}
}

func TestDesktopTextStaysText(t *testing.T) {
	for goos, want := range map[string]string{"linux": "-- Pawl &lt;b&gt; $(x)\n", "darwin": "end run Pawl <b> $(x)\n", "windows": "$icon.Dispose()\n"} {
		user := scratchUser(t)
		if err := ShowOnDesktop(t.Context(), goos, "Pawl", "<b>\n$(x)"); err != nil || !strings.HasSuffix(calls(user), want) {
			t.Error(goos, err, calls(user))
		}
	}
}

func TestPowerShell(t *testing.T) {
	testenv.Need(t, "pwsh")
	dir := t.TempDir()
	script, _ := filepath.Abs("../../scripts/install-scheduler.ps1")
	testenv.Files{"balloon.ps1": balloon, "pawl": "#!/bin/sh\nprintf '[%s]' \"$@\"; echo; exit 2\n"}.Write(t, dir)
	_ = os.Chmod(filepath.Join(dir, "pawl"), 0o700)
	shell := exec.Command("pwsh", "-NoProfile", "-NonInteractive", "-File", "testdata/install.ps1", script, filepath.Join(dir, "balloon.ps1"))
	shell.Env = []string{"HOME=" + dir, "PATH=" + dir + ":/usr/bin:/bin", "POWERSHELL_TELEMETRY_OPTOUT=1", "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1"}
	want := `[schedule][install][--home][C:\R&D $x\.][--serve][--run-as][pawl]` + "\n2\n[schedule][remove]\n"
	if output, err := shell.CombinedOutput(); err != nil || !strings.HasPrefix(string(output), want) || strings.Count(string(output), "[schedule]") != 2 {
		t.Errorf("%v\n%s", err, output)
	}
}
