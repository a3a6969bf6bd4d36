package sandbox

import (
	"cmp"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// goSettings are the user's Go settings that the sandbox adds to.
type goSettings struct {
	flags, proxy string
	// downloads is the part of the user's module cache that is laid out as a module proxy.
	downloads string
}

// readGoSettings reads what `go env` would say, without the cost of running it.
func readGoSettings(home string) goSettings {
	config, _ := os.UserConfigDir()
	saved, _ := os.ReadFile(cmp.Or(os.Getenv("GOENV"), filepath.Join(config, "go", "env")))
	saved = append(append(saved, '\n'), goDefaults()...)
	setting := func(name string) string {
		_, rest, _ := strings.Cut("\n"+string(saved), "\n"+name+"=")
		value, _, _ := strings.Cut(rest, "\n")
		return cmp.Or(os.Getenv(name), strings.TrimSpace(value))
	}
	gopath, _, _ := strings.Cut(cmp.Or(setting("GOPATH"), filepath.Join(home, "go")), string(os.PathListSeparator))
	modules := cmp.Or(setting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))
	return goSettings{
		flags:     setting("GOFLAGS"),
		proxy:     setting("GOPROXY"),
		downloads: filepath.Join(modules, "cache", "download"),
	}
}

// goDefaults reads the go.env that comes with the toolchain on PATH.
func goDefaults() []byte {
	program, _ := exec.LookPath("go")
	program, err := filepath.EvalSymlinks(program)
	if err != nil {
		return nil
	}
	defaults, _ := os.ReadFile(filepath.Join(filepath.Dir(program), "..", "go.env"))
	return defaults
}

func (g goSettings) apply(set func(name, value string), network bool) {
	// Without this flag, Go makes folders that Pawl could not remove.
	set("GOFLAGS", strings.TrimSpace(g.flags+" -modcacherw"))
	local := strings.ReplaceAll((&url.URL{Scheme: "file", Path: g.downloads}).String(), ",", "%2C")
	if network {
		// With no proxy known to fall back on, Go is left to its own.
		if g.proxy != "" {
			set("GOPROXY", local+","+g.proxy)
		}
		return
	}
	set("GOPROXY", local+",off")
	set("GONOPROXY", "none") // private modules can only come from the user's cache too
}
