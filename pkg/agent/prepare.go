package agent

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"pawl/pkg/proc"
	"pawl/pkg/sandbox"
)

const errandTimeout = 30 * time.Second

var errNoKey = errors.New("no API key")

// prepared is an agent's program in the surroundings of one call.
type prepared struct {
	agent   *Agent
	path    string
	request Request
	launch  Launch
}

func (a *Agent) prepare(call Call, scratch string) (p prepared, err error) {
	p.agent = a
	if p.path, err = a.Program(); err != nil {
		return p, err
	}
	if p.request, err = a.request(call, scratch); err != nil {
		return p, err
	}
	if p.launch, err = a.driver.Launch(p.request); err != nil {
		return p, err
	}
	return p, p.launch.create(scratch)
}

// spec makes the confined process, all but its streams and its bounds.
func (p prepared) spec(args []string) (proc.Spec, error) {
	a := p.agent
	spec := proc.Spec{Path: p.path, Args: slices.Concat(a.leadingArgs(), args), Dir: p.request.Dir, Env: slices.Clone(p.launch.Env)}
	for _, name := range slices.Sorted(maps.Keys(a.entry.Env)) {
		spec.Env = append(spec.Env, name+"="+a.entry.Env[name])
	}
	return p.request.Box.Confine(spec, a.policy(p.request, p.launch, p.path))
}

// errand runs the program with arguments that call no model, and returns what it prints.
func (p prepared) errand(ctx context.Context, args []string) (string, error) {
	spec, err := p.spec(args)
	if err != nil {
		return "", err
	}
	stdout, output := proc.NewTail(maxLine), proc.NewTail(maxStderr)
	spec.Stdout, spec.Stderr, spec.Timeout = io.MultiWriter(stdout, output), output, errandTimeout
	exit, err := proc.Run(ctx, spec)
	if err != nil {
		return "", err
	}
	if exit.End != proc.Exited || exit.Exit != 0 {
		return "", fmt.Errorf("`%s %s` failed: %s", p.agent.driver.Name, strings.Join(args, " "), strings.TrimSpace(output.String()))
	}
	return strings.TrimSpace(strings.ReplaceAll(stdout.String(), "\r", "")), nil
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
