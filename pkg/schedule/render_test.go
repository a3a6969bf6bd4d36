package schedule

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"
	"time"

	"pawl/pkg/config"
)

const awkward = `R&D 100% "$HOME" it's <é>`

func timetable(t testing.TB, run, hours string) Timetable {
	t.Helper()
	system := config.Defaults()
	if system.Schedule.Run.UnmarshalText([]byte(run)) != nil || system.WorkHours.UnmarshalText([]byte(hours)) != nil {
		t.Fatal(run, hours)
	}
	return TimetableOf(system)
}

func sample(t testing.TB, goos, home string) Setup {
	return Setup{
		Home: config.Home(home), OS: goos, Program: "/opt/" + awkward + "/pawl", Timetable: timetable(t, "07:00", "07:00-23:00"),
		Serve: true, Account: `PC\a&b`, Env: map[string]string{"PATH": "/" + awkward}, At: time.Date(2027, 1, 2, 12, 0, 0, 0, time.Local),
	}
}

func TestRunRepeatsWithinWorkHours(t *testing.T) {
	for _, c := range [][3]string{
		{"07:00", "07:00-23:00", "07:00, then hourly to 22:00"},
		{"09:15", "07:00-23:00", "09:15, then hourly to 22:15"},
		{"07:00", "always", "07:00, then hourly to 06:00"},
		{"23:30", "22:00-06:00", "23:30, then hourly to 05:30"},
		{"07:00", "22:00-06:00", "22:00, then hourly to 05:00"},
		{"07:00", "07:10-07:50", "07:10"},
	} {
		if got := timetable(t, c[0], c[1]).Describe(Run); got != c[2] {
			t.Errorf("%q: got %s", c, got)
		}
	}
}

// elements returns the text of each XML element, by name.
func elements(t *testing.T, file File) map[string][]string {
	t.Helper()
	decoder := xml.NewDecoder(strings.NewReader(file.Text()))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	found, name := map[string][]string{}, ""
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return found
		} else if err != nil {
			t.Fatalf("%s: %v", file.Name, err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			name = token.Name.Local
		case xml.CharData:
			if len(bytes.TrimSpace(token)) > 0 {
				found[name] = append(found[name], string(token))
			}
		}
	}
}

func mustFiles(t *testing.T, s Setup) []File {
	t.Helper()
	files, err := s.Files()
	if err != nil {
		t.Fatal(err)
	}
	return files
}

func TestWindowsTasks(t *testing.T) {
	s := sample(t, "windows", `C:\R&D 100% $x\`)
	s.Program = `C:\Program Files\pawl.exe`
	for i, want := range []map[string]string{
		{"StartBoundary": "2027-01-02T06:30:00", "Interval": "", "LogonType": "InteractiveToken", "UserId": `PC\a&b`,
			"Arguments": `schedule job plan --home "C:\R&D 100% $x\\" --via "C:\Program Files\pawl.exe"`, "WorkingDirectory": s.Home.Dir()},
		{"StartBoundary": "2027-01-02T07:00:00", "Interval": "PT1H", "Duration": "PT15H30M", "ExecutionTimeLimit": "PT720M"},
		{"StartWhenAvailable": "true", "DisallowStartIfOnBatteries": "false", "StopIfGoingOnBatteries": "false", "RunLevel": "LeastPrivilege"},
		{"Interval": "PT5M", "Duration": "", "ExecutionTimeLimit": "PT0S", "UserId": `PC\a&b,PC\a&b`},
	} {
		file := mustFiles(t, s)[i]
		if !bytes.HasPrefix(file.Data, []byte("\xff\xfe<\x00")) {
			t.Errorf("%s is not UTF-16", file.Name)
		}
		for name, text := range want {
			if got := strings.Join(elements(t, file)[name], ","); got != text {
				t.Errorf("%s: %s is %q, want %q", file.Name, name, got, text)
			}
		}
	}
}

func TestLaunchAgents(t *testing.T) {
	s := sample(t, "darwin", "/Users/"+awkward)
	files := mustFiles(t, s)
	want := []string{s.Name(Plan), "Interactive", s.Program, "schedule", "job", "plan", "--home", s.Home.Dir(), s.Env["PATH"]}
	if got := elements(t, files[0]); !slices.Equal(got["string"], want) || !slices.Equal(got["integer"], []string{"6", "30"}) {
		t.Errorf("plan: %q", got)
	}
	if got := elements(t, files[1])["integer"]; len(got) != 2*16 {
		t.Errorf("run: %q", got)
	}
	if got := elements(t, files[3]); !slices.Contains(got["key"], "RunAtLoad") || got["integer"][0] != "300" {
		t.Errorf("serve: %q", got)
	}
}

func TestWhatCannotBeScheduledIsRefused(t *testing.T) {
	t.Setenv("DEFINED", "x")
	for want, s := range map[string]Setup{
		"the systems are": {OS: "plan9"},
		"log in as pawl":  {OS: "linux", RunAs: true, Account: "pawl"},
		"a character":     {OS: "linux", Home: "/a\nExecStartPre=/b"},
		"as a variable":   {OS: "windows", Home: `C:\a%DEFINED%`},
	} {
		if _, err := s.Files(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func FuzzParseEnv(f *testing.F) {
	f.Add("# keys\r\nexport A = 'b=$c'\r\n")
	f.Fuzz(func(t *testing.T, text string) {
		env, _ := parseEnv(text)
		for name, value := range env {
			if again, bad := parseEnv("export " + name + `="` + value + `"`); bad != 0 || again[name] != value {
				t.Errorf("%q=%q came back as %q", name, value, again)
			}
		}
	})
}

func FuzzMarkWindowless(f *testing.F) {
	f.Add(slices.Concat(make([]byte, 0x3c), []byte("\x40\x00\x00\x00PE\x00\x00"), make([]byte, 100)))
	f.Fuzz(func(t *testing.T, program []byte) {
		marked := bytes.Clone(program)
		if !markWindowless(marked) && !bytes.Equal(marked, program) {
			t.Error("it changed what is not a program")
		}
	})
}
