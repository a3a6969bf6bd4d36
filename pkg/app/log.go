package app

import (
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/rs/zerolog"

	"pawl/pkg/config"
	"pawl/pkg/task"
)

// dailyLog appends redacted lines to the file of the day on which they are written.
type dailyLog struct {
	home   config.Home
	redact func(string) string

	mu   sync.Mutex
	day  task.Day
	file *os.File
}

func (a *App) openLog() {
	a.logFile = &dailyLog{home: a.Config.Home}
	notify := zerolog.HookFunc(func(_ *zerolog.Event, level zerolog.Level, message string) {
		// A line with no level says what a long wait is for.
		if level == zerolog.WarnLevel || level == zerolog.NoLevel {
			a.progress.Notice(a.Redact(message))
		}
	})
	a.Log = zerolog.New(a.logFile).With().Timestamp().Int("pid", os.Getpid()).Logger().Hook(notify)
}

func (a *App) logEvent(e task.Event) {
	a.Log.Info().Stringer("task", e.Task).Str("kind", string(e.Kind)).Str("state", string(e.State)).
		Str("reason", string(e.Reason)).Str("step", e.Step).Int64("ms", e.Millis).Msg(e.Text)
	a.progress.Event(e)
}

func (d *dailyLog) Write(line []byte) (int, error) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if today := task.DayOf(time.Now()); today != d.day {
		path := d.home.RunLog(today)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return 0, err
		}
		file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
		if err != nil {
			return 0, err
		}
		_ = d.file.Close()
		d.day, d.file = today, file
	}
	_, err := d.file.WriteString(d.redact(string(line)))
	return len(line), err
}

func (d *dailyLog) Close() error {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.file == nil {
		return nil
	}
	return d.file.Close()
}
