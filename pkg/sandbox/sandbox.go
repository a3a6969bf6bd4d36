// Package sandbox limits what a child inherits, reads, writes and reaches. It rewrites a proc.Spec;
// running it, bounding its time and, on Windows, its job limits are package proc's.
package sandbox

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/proc"
)

// Mode is the sandbox setting of system.yaml.
type Mode string

// The modes. The empty one is Auto.
const (
	Auto     Mode = "auto"
	Required Mode = "required"
	Off      Mode = "off"
)

// Options hold for every call.
type Options struct {
	Mode Mode
	// Hidden lists what no child may read, beyond the user's credentials.
	Hidden []string
	// Withheld names variables that no child inherits, even by name.
	Withheld []string
}

// Policy is what one call may do. Paths that do not exist are passed over, but Cache is made.
type Policy struct {
	// Workspace is writable.
	Workspace string
	// Cache is a writable folder for package and build caches. Without one, every call starts cold.
	Cache string
	// Readable and Writable show even under a hidden folder. The deepest path decides, so a Readable file
	// in a Writable folder is read-only.
	Readable, Writable []string
	Network            bool
	// PassEnv names variables to inherit beyond the allow-list.
	PassEnv []string
	// Programs is a folder to put first on PATH.
	Programs string
}

// Box confines children. It is safe for concurrent use.
type Box struct {
	hidden, withheld []string
	// jail is nil, with the reason, when no sandbox is in force.
	jail func() (*jail, error)
	user func() user
}

// New returns a Box. Only Required looks for the sandbox at once, and fails with the mend if there is none.
func New(options Options) (*Box, error) {
	box := &Box{hidden: options.Hidden, withheld: options.Withheld, jail: sync.OnceValues(findJail), user: sync.OnceValue(readUser)}
	switch options.Mode {
	case Auto, "":
	case Off:
		box.jail = func() (*jail, error) { return nil, errOff }
	case Required:
		if _, err := box.jail(); err != nil {
			return nil, fmt.Errorf("system.yaml has sandbox: required, but %w; or set sandbox: auto to run without one", err)
		}
	default:
		return nil, fmt.Errorf("sandbox is %q in system.yaml: use auto, required or off", options.Mode)
	}
	return box, nil
}

// Active reports whether files and the network are confined.
func (b *Box) Active() bool {
	jail, _ := b.jail()
	return jail != nil
}

// Describe says in one line what is in force, and if nothing is, why.
func (b *Box) Describe() string {
	jail, err := b.jail()
	switch {
	case jail != nil:
		return jail.name
	case runtime.GOOS == "windows":
		return fmt.Sprintf("job limits only (%v)", err)
	}
	return fmt.Sprintf("off (%v)", err)
}

// Confine returns the Spec to run in place of spec. Sandbox on or off, its environment is the inherited
// variables that are allowed, then spec.Env. A missing program is an error that wraps proc.ErrNotFound.
func (b *Box) Confine(spec proc.Spec, policy Policy) (proc.Spec, error) {
	env := inherit(os.Environ(), slices.DeleteFunc(slices.Clone(policy.PassEnv), func(name string) bool { return named(b.withheld, envKey(name)) }))
	if policy.Programs != "" {
		env["PATH"] = strings.TrimSuffix(policy.Programs+string(os.PathListSeparator)+env["PATH"], string(os.PathListSeparator))
	}
	jail, _ := b.jail()
	if jail == nil {
		spec.Env = env.with(spec.Env)
		return spec, nil
	}
	dir, err := filepath.Abs(cmp.Or(spec.Dir, policy.Workspace))
	if err != nil {
		return proc.Spec{}, err
	}
	if jail.temp != "" {
		env.replaceTemp(jail.temp)
	}
	if err := b.user().redirectCaches(env, policy); err != nil {
		return proc.Spec{}, fmt.Errorf("cannot prepare the sandbox's cache folder: %w", err)
	}
	spec.Dir, spec.Env = dir, env.with(spec.Env)
	program, args, err := spec.Command()
	if err != nil {
		return proc.Spec{}, err
	}
	rules := arrange(b.wishes(jail, spec, program, policy))
	spec.Args = append(append(jail.args(rules, dir, policy.Network), program), args...)
	spec.Path, spec.Shell = jail.program, ""
	return spec, nil
}
