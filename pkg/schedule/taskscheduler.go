package schedule

import (
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/text/encoding/unicode"
)

// taskScheduler keeps a Windows task for each job.
type taskScheduler struct{}

const taskXML = `<?xml version="1.0" encoding="UTF-16"?>
<Task version="1.2" xmlns="http://schemas.microsoft.com/windows/2004/02/mit/task">
  <RegistrationInfo>
    <Description>Pawl %s for %s</Description>
  </RegistrationInfo>
  <Triggers>
%s  </Triggers>
  <Principals>
    <Principal id="Author">
      <UserId>%s</UserId>
      <LogonType>%s</LogonType>
      <RunLevel>LeastPrivilege</RunLevel>
    </Principal>
  </Principals>
  <Settings>
    <MultipleInstancesPolicy>IgnoreNew</MultipleInstancesPolicy>
    <DisallowStartIfOnBatteries>false</DisallowStartIfOnBatteries>
    <StopIfGoingOnBatteries>false</StopIfGoingOnBatteries>
    <StartWhenAvailable>true</StartWhenAvailable>
    <Enabled>true</Enabled>
    <WakeToRun>false</WakeToRun>
    <ExecutionTimeLimit>%s</ExecutionTimeLimit>
    <Priority>6</Priority>
  </Settings>
  <Actions Context="Author">
    <Exec>
      <Command>%s</Command>
      <Arguments>%s</Arguments>
      <WorkingDirectory>%[2]s</WorkingDirectory>
    </Exec>
  </Actions>
</Task>
`

// The end is there because StartWhenAvailable is documented only for a trigger that has one.
const dailyTrigger = `    <CalendarTrigger>
%s      <StartBoundary>%s</StartBoundary>
      <EndBoundary>2099-12-31T23:59:59</EndBoundary>
      <ScheduleByDay><DaysInterval>1</DaysInterval></ScheduleByDay>
    </CalendarTrigger>
`

const serveTriggers = `    <LogonTrigger><UserId>%s</UserId></LogonTrigger>
    <TimeTrigger>
      <Repetition><Interval>PT%dM</Interval></Repetition>
      <StartBoundary>%s</StartBoundary>
    </TimeTrigger>
`

// bareTime has no zone, which would shift a job by an hour when the clocks change.
const bareTime = "2006-01-02T15:04:05"

func (taskScheduler) render(s Setup, job Job) []File {
	logon, limit := "InteractiveToken", fmt.Sprintf("PT%dM", s.Timetable.LimitMinutes)
	if s.RunAs {
		logon = "Password"
	}
	if job == Serve {
		limit = "PT0S"
	}
	words := append(s.arguments(job), "--via", s.Program)
	for i, word := range words {
		words[i] = windowsQuote(word)
	}
	text := fmt.Sprintf(taskXML, job, html.EscapeString(s.Home.Dir()), triggers(s, job), html.EscapeString(s.Account), logon, limit,
		html.EscapeString(windowsQuote(launcherFile(s.Home))), html.EscapeString(strings.Join(words, " ")))
	// Task Scheduler takes no other encoding. A Unicode encoder cannot fail.
	data, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", "\r\n")))
	return []File{{s.Name(job) + ".xml", data}}
}

func triggers(s Setup, job Job) string {
	times, repetition := s.Timetable.times(job), ""
	if times == nil {
		return fmt.Sprintf(serveTriggers, html.EscapeString(s.Account), watchdogMinutes, s.At.Format(bareTime))
	}
	if len(times) > 1 {
		// The half hour leaves no doubt about whether the last repeat fires.
		repetition = fmt.Sprintf("      <Repetition><Interval>PT1H</Interval><Duration>PT%dH30M</Duration></Repetition>\n", len(times)-1)
	}
	return fmt.Sprintf(dailyTrigger, repetition, s.At.Format(time.DateOnly)+"T"+times[0].String()+":00")
}

// windowsQuote makes one word of a Windows command line. The library's exists only in Windows builds.
func windowsQuote(word string) string {
	if word != "" && !strings.ContainsAny(word, " \t\"") {
		return word
	}
	var quoted strings.Builder
	slashes := 0
	for _, r := range word {
		if r == '"' {
			quoted.WriteString(strings.Repeat(`\`, slashes+1))
		}
		if slashes++; r != '\\' {
			slashes = 0
		}
		quoted.WriteRune(r)
	}
	return `"` + quoted.String() + strings.Repeat(`\`, slashes) + `"`
}

// expandsOnWindows finds %NAME% of a variable that is set, and $(Arg0). A task has no way to escape either.
func expandsOnWindows(text string) bool {
	parts := strings.Split(text, "%")
	return strings.Contains(text, "$(Arg") || len(parts) > 2 && slices.ContainsFunc(parts[1:len(parts)-1], func(name string) bool {
		_, set := os.LookupEnv(name)
		return set
	})
}

func (d taskScheduler) register(ctx context.Context, s Setup, job Job) error {
	if err := writeLauncher(s); err != nil {
		return err
	}
	files := d.render(s, job)
	if err := WriteFiles(stateDir(s.Home), files); err != nil {
		return err
	}
	args := []string{"/Create", "/TN", s.Name(job), "/XML", filepath.Join(stateDir(s.Home), files[0].Name), "/F"}
	mend := "if the task was made from an elevated shell or with --run-as, run this from an elevated one"
	if s.RunAs {
		args, mend = append(args, "/RU", s.Account, "/RP", s.Password), "--run-as needs an elevated shell and that account's password"
	}
	if err := tool(ctx, nil, "schtasks", args...); err != nil {
		return fmt.Errorf("%w; %s", err, mend)
	}
	if job == Serve {
		_ = tool(ctx, nil, "schtasks", "/Run", "/TN", s.Name(job)) // else the watchdog starts it
	}
	return nil
}

func (d taskScheduler) unregister(ctx context.Context, s Setup, job Job) error {
	if job == Serve && d.active(ctx, s, job) {
		_ = tool(ctx, nil, "schtasks", "/End", "/TN", s.Name(job)) // it may not be running
	}
	// Deleting comes first: another account's task may be hidden from a query, and must not pass for gone.
	definition := filepath.Join(stateDir(s.Home), s.Name(job)+".xml")
	err := tool(ctx, nil, "schtasks", "/Delete", "/TN", s.Name(job), "/F")
	if was, _ := Installed(s.Home); err != nil && exists(definition) && (was.RunAs || d.active(ctx, s, job)) {
		return fmt.Errorf("%w; run this from an elevated shell, or if the task is gone already, delete %s", err, definition)
	}
	return os.RemoveAll(definition)
}

// active goes by the exit status, because what schtasks prints is translated.
func (taskScheduler) active(ctx context.Context, s Setup, job Job) bool {
	return tool(ctx, nil, "schtasks", "/Query", "/TN", s.Name(job)) == nil
}
