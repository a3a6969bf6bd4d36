// Package app holds each of Pawl's use cases once, for every front end.
package app

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/rs/zerolog"

	"pawl/pkg/config"
	"pawl/pkg/ledger"
	"pawl/pkg/notify"
	"pawl/pkg/secret"
	"pawl/pkg/task"
)

// App is one home, with its configuration as it was when opened. It is safe for concurrent use.
type App struct {
	Config *config.Config
	Ledger *ledger.Ledger
	Log    zerolog.Logger

	progress Progress
	redactor func() *secret.Redactor
	logFile  *dailyLog
	// newest is shared by the Apps of one ledger and log, which hide the secrets of the latest configuration.
	newest *atomic.Pointer[App]
}

// Progress is told what a command is doing, from any goroutine.
type Progress interface {
	Event(task.Event)
	Notice(text string)
}

type silent struct{}

func (silent) Event(task.Event) {}
func (silent) Notice(string)    {}

// UsageError is a request that was wrong in itself. Nothing was done.
type UsageError struct{ Problem string }

func (e *UsageError) Error() string { return e.Problem }

// Usagef makes a *UsageError.
func Usagef(format string, args ...any) error {
	return &UsageError{Problem: fmt.Sprintf(format, args...)}
}

// Open reads a home's configuration and opens its ledger. Progress may be nil.
func Open(ctx context.Context, home config.Home, progress Progress) (*App, error) {
	if err := requireHome(home); err != nil {
		return nil, err
	}
	cfg, err := config.Load(home)
	if err != nil {
		return nil, err
	}
	if progress == nil {
		progress = silent{}
	}
	a := &App{Config: cfg, progress: progress, redactor: lazyRedactor(cfg), newest: new(atomic.Pointer[App])}
	a.newest.Store(a)
	if a.Ledger, err = ledger.Open(ctx, home.Database()); err != nil {
		return nil, err
	}
	a.openLog()
	redact := func(text string) string { return a.newest.Load().Redact(text) }
	a.Ledger.Redact, a.logFile.redact, a.Ledger.Watch = redact, redact, a.logEvent
	return a, nil
}

func requireHome(home config.Home) error {
	if !home.Exists() {
		return Usagef("%s is not a Pawl home; make it one with `pawl init`, or name yours with --home or PAWL_HOME", home.Dir())
	}
	return nil
}

// lazyRedactor waits for its first use, because it reads every repo's .env files and most commands write nothing.
func lazyRedactor(cfg *config.Config) func() *secret.Redactor {
	return sync.OnceValue(func() *secret.Redactor {
		values := append(secret.OwnTokens(), notify.Secrets(cfg.System.Notify.Ntfy)...)
		values = append(values, cfg.System.Telegram.Token(), cfg.System.Relay.Token(), cfg.System.GitHub.Token())
		for _, agent := range cfg.Drivers.Agents {
			values = append(values, os.Getenv(agent.Provider.APIKeyEnv))
			for name, value := range agent.Env {
				if secret.IsSecretName(name) {
					values = append(values, value)
				}
			}
		}
		isRepoName := func(value string) bool { return slices.Contains(cfg.RepoNames(), value) }
		for _, repo := range cfg.Repos {
			values = append(values, slices.DeleteFunc(secret.ReadEnvValues(repo.Path, repo.Copy...), isRepoName)...)
		}
		return secret.NewRedactor(values...)
	})
}

// reconfigured is the same open home with a configuration that was read later.
func (a *App) reconfigured(cfg *config.Config) *App {
	next := *a
	next.Config, next.redactor = cfg, lazyRedactor(cfg)
	a.newest.Store(&next)
	return &next
}

// Close closes the ledger and the log.
func (a *App) Close() error { return errors.Join(a.Ledger.Close(), a.logFile.Close()) }

// Redact hides Pawl's tokens, the repos' .env values and known key shapes.
func (a *App) Redact(text string) string { return a.redactor().String(text) }

// RepoNamed returns an entry of the allowlist. With one repo, the name may be empty.
func (a *App) RepoNamed(name string) (config.Repo, error) {
	repos := a.Config.Repos
	if repo, ok := a.Config.Repo(name); ok {
		return repo, nil
	}
	switch {
	case len(repos) == 0:
		return config.Repo{}, Usagef("%s lists no repo; add one with `pawl repo add PATH`", a.Config.Home.ReposFile())
	case name == "" && len(repos) == 1:
		return repos[0], nil
	case name == "":
		return config.Repo{}, Usagef("say which repo, as in \"%s: ...\"; there are %s", repos[0].Name, strings.Join(a.Config.RepoNames(), ", "))
	}
	return config.Repo{}, Usagef("%s has no repo named %q; it has %s", a.Config.Home.ReposFile(), name, strings.Join(a.Config.RepoNames(), ", "))
}
