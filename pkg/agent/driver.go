package agent

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"strings"
)

// Driver describes one CLI.
type Driver struct {
	Name         string // also the name of the program, unless the entry has a command
	DefaultModel string // for a new entry; empty leaves the choice to the CLI
	Install      string // how to install it
	Login        string // how to log in
	Capabilities Capabilities

	// ListModels holds the arguments that list the CLI's models with no paid call. ReadModels reads what they print,
	// or gives a fixed list if there are no such arguments.
	ListModels []string
	ReadModels func(output string) []string

	// Launch says how to start a call. The prompt always goes to stdin.
	Launch func(Request) (Launch, error)
	// NewReader makes the reader of one call's events. Without one, stdout is the answer and the exit status decides.
	NewReader func(*Session) Reader
	// NewTalker takes NewReader's place in a supervised call. With a nil Dialogue it only reads, a call of either sort.
	NewTalker func(*Session, *Dialogue) Talker
	// Tally gives the arguments that print a supervised conversation's usage, for ReadTally, if its events lack that.
	Tally     func(id string) []string
	ReadTally func(s *Session, output string)
	// Conversations is the folder under Request.Scratch in which the CLI saves them, if its home is there.
	Conversations string
	// ExitCodes classes the exit statuses that have a fixed meaning.
	ExitCodes map[int]Failure
}

// Reader turns a CLI's output, line by line, into calls on a Session. Its methods are never called concurrently,
// and must not keep the line. It reports errors only from the CLI's own events, never from prose or tool output.
type Reader interface {
	Stdout(line []byte)
	Stderr(line []byte)
}

// Decode reads a JSON event. A field of an unexpected type is left empty, as one name may differ between events.
func Decode(line []byte, event any) bool {
	if len(line) == 0 || line[0] != '{' {
		return false
	}
	var mismatch *json.UnmarshalTypeError
	err := json.Unmarshal(line, event)
	return err == nil || errors.As(err, &mismatch)
}

// JSON writes a value that is made only of strings, numbers, lists and structs, which cannot fail.
func JSON(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// Closer is a Reader with something left to read once the process has ended.
type Closer interface {
	Close(scratch string)
}

// Request is what a driver knows of a call. Model is the one to use, and is empty for the CLI's default.
type Request struct {
	Call
	Args      []string // the entry's extra arguments
	BaseURL   string   // the entry's own model server, if any
	APIKeyEnv string   // the variable that the entry names for its key, if any
	APIKey    string   // its value; never empty with a BaseURL
	Home      string   // the user's home folder
	Scratch   string   // a writable folder that lasts for this call; only for drivers with a Reader
	Sandboxed bool     // Pawl's sandbox is around the CLI
	Getenv    func(name string) string
}

// Folder returns the folder that a variable names, or else the given path under the user's home.
func (r Request) Folder(variable string, underHome ...string) string {
	if dir := r.Getenv(variable); filepath.IsAbs(dir) {
		return dir
	}
	return filepath.Join(append([]string{r.Home}, underHome...)...)
}

// Option returns a flag with its value, or nothing if the value is empty.
func Option(flag, value string) []string {
	if value == "" {
		return nil
	}
	return []string{flag, value}
}

// Launch is how to start a CLI.
type Launch struct {
	Args    []string
	Before  []string          // arguments to run the program with first, in order to take up a conversation
	Env     []string          // NAME=value
	PassEnv []string          // the user's variables that locate the CLI's state; never a key
	Files   map[string]string // written under Request.Scratch, by slash-separated name
	Links   map[string]string // likewise, each to a file of the user's that the CLI may rewrite; left out if that is absent
	State   []string          // folders that the CLI writes to; made if absent
	// Settings lists the user's files and folders that could run code later. The sandbox keeps them read-only.
	Settings []string
	// LockWorkspace has the sandbox keep the workspace read-only, for a CLI that cannot do so itself.
	LockWorkspace bool
}

// Setenv sets a variable, unless the value is empty.
func (l *Launch) Setenv(name, value string) {
	if value != "" {
		l.Env = append(l.Env, name+"="+value)
	}
}

// Under joins each of the space-separated names to dir.
func Under(dir, names string) []string {
	var paths []string
	for name := range strings.FieldsSeq(names) {
		paths = append(paths, filepath.Join(dir, name))
	}
	return paths
}
