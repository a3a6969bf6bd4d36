package schedule

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/natefinch/atomic"

	"pawl/pkg/config"
)

// The schedule's state is in plain files, so that it can be written and read when the ledger cannot.
func stateDir(home config.Home) string  { return filepath.Join(home.StateDir(), "schedule") }
func setupFile(home config.Home) string { return filepath.Join(stateDir(home), "setup.json") }
func topicFile(home config.Home) string { return filepath.Join(stateDir(home), "topic.json") }

func jobFile(home config.Home, job Job, extension string) string {
	return filepath.Join(stateDir(home), string(job)+extension)
}

// Installed returns the home's schedule, if it has one. A copied or moved home has none.
func Installed(home config.Home) (Setup, bool) {
	s, ok := load[Setup](setupFile(home))
	if !ok || s.Home.ID() != home.ID() {
		return Setup{}, false
	}
	s.Home = home
	return s, true
}

// KeepTopic notes where pushes go, for the day when the configuration cannot be read.
func KeepTopic(home config.Home, topic string) error {
	if Topic(home) == topic {
		return nil
	}
	return save(topicFile(home), topic)
}

// Topic returns what KeepTopic was last given.
func Topic(home config.Home) string {
	topic, _ := load[string](topicFile(home))
	return topic
}

// load takes a damaged file for a missing one: the next job writes it anew.
func load[T any](path string) (T, bool) {
	var value, none T
	data, err := os.ReadFile(path)
	if err != nil || json.Unmarshal(data, &value) != nil {
		return none, false
	}
	return value, true
}

func save[T any](path string, value T) error {
	data, err := json.MarshalIndent(value, "", "  ")
	if err != nil {
		return err
	}
	return replace(path, append(data, '\n'))
}

// replace writes a file that only the user can read, and that nobody sees half written.
func replace(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	// Windows refuses while a reader has the old file open.
	for tries := 1; ; tries++ {
		if err := atomic.WriteFile(path, bytes.NewReader(data)); err == nil || tries == 20 {
			return err
		}
		time.Sleep(20 * time.Millisecond)
	}
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}
