package agent

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"pawl/pkg/proc"
	"pawl/pkg/sandbox"
)

var errNoKey = errors.New("no API key")

// prepare makes the confined process for a call, all but its output streams.
func (a *Agent) prepare(call Call, scratch string) (proc.Spec, error) {
	program, err := a.Program()
	if err != nil {
		return proc.Spec{}, err
	}
	request, err := a.request(call, scratch)
	if err != nil {
		return proc.Spec{}, err
	}
	launch, err := a.driver.Launch(request)
	if err != nil {
		return proc.Spec{}, err
	}
	if err := launch.create(scratch); err != nil {
		return proc.Spec{}, err
	}
	spec := proc.Spec{
		Path:    program,
		Args:    slices.Concat(a.leadingArgs(), launch.Args),
		Dir:     call.Dir,
		Env:     launch.Env,
		Stdin:   strings.NewReader(call.Prompt),
		Timeout: call.Timeout,
		Silence: call.Silence,
	}
	for _, name := range slices.Sorted(maps.Keys(a.entry.Env)) {
		spec.Env = append(spec.Env, name+"="+a.entry.Env[name])
	}

	return call.Box.Confine(spec, a.policy(request, launch, program))
}

// policy adds what the entry and its CLI need to the caller's policy.
func (a *Agent) policy(request Request, launch Launch, program string) sandbox.Policy {
	policy := request.Policy
	policy.Workspace = cmp.Or(policy.Workspace, request.Dir)
	policy.PassEnv = slices.Concat(policy.PassEnv, launch.PassEnv, a.entry.PassEnv)
	if !request.Sandboxed {
		return policy
	}
	command := slices.Concat([]string{program}, a.leadingArgs(), a.entry.Args)
	policy.Readable = slices.Concat(policy.Readable, launch.Settings, programFiles(command, a.entry.Writable))
	policy.Writable = slices.Concat(policy.Writable, launch.State, slices.Sorted(maps.Values(launch.Links)), a.entry.Writable)
	if request.Scratch != "" {
		policy.Writable = append(policy.Writable, request.Scratch)
	}
	if launch.LockWorkspace {
		policy.Readable = append(policy.Readable, policy.Workspace)
		policy.Workspace = request.Scratch
	}
	return policy
}

func (a *Agent) request(call Call, scratch string) (Request, error) {
	call.Model = cmp.Or(call.Model, a.entry.Model)
	home, _ := os.UserHomeDir()
	request := Request{
		Call:      call,
		Args:      a.entry.Args,
		BaseURL:   a.entry.Provider.BaseURL,
		APIKeyEnv: a.entry.Provider.APIKeyEnv,
		Home:      cmp.Or(a.entry.Env["HOME"], home),
		Scratch:   scratch,
		Sandboxed: call.Box.Active(),
		Getenv:    a.getenv,
	}
	if name := a.entry.Provider.APIKeyEnv; name != "" {
		if request.APIKey = a.getenv(name); request.APIKey == "" {
			return request, fmt.Errorf("%w: agents.%s.provider.api_key_env in drivers.yaml names %s, which is empty; set it where Pawl runs",
				errNoKey, a.name, name)
		}
	} else if request.BaseURL != "" {
		request.APIKey = "no-key-needed" // with none at all, a CLI would send the user's login to that server
	}
	return request, nil
}

func (a *Agent) getenv(name string) string { return cmp.Or(a.entry.Env[name], os.Getenv(name)) }

// create puts the launch's folders and files on the disk.
func (l Launch) create(scratch string) error {
	for _, dir := range l.State {
		if _, err := os.Stat(dir); err == nil {
			continue
		}
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
	}
	for name, text := range l.Files {
		path := filepath.Join(scratch, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
			return err
		}
	}
	for name, target := range l.Links {
		if _, err := os.Stat(target); err != nil {
			continue
		}
		if err := link(target, filepath.Join(scratch, filepath.FromSlash(name))); err != nil {
			return err
		}
	}
	return nil
}

func link(target, path string) error {
	if runtime.GOOS == "windows" {
		return os.Link(target, path) // a symbolic link takes a privilege there
	}
	return os.Symlink(target, path)
}
