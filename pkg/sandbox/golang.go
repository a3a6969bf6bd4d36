package sandbox

import (
	"cmp"
	"net/url"
	"os"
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
	setting := func(name string) string {
		_, rest, _ := strings.Cut("\n"+string(saved), "\n"+name+"=")
		value, _, _ := strings.Cut(rest, "\n")
		return cmp.Or(os.Getenv(name), strings.TrimSpace(value))
	}
	gopath, _, _ := strings.Cut(cmp.Or(setting("GOPATH"), filepath.Join(home, "go")), string(os.PathListSeparator))
	modules := cmp.Or(setting("GOMODCACHE"), filepath.Join(gopath, "pkg", "mod"))
	return goSettings{
		flags:     setting("GOFLAGS"),
		proxy:     cmp.Or(setting("GOPROXY"), "https://proxy.golang.org,direct"), // Go's own default
		downloads: filepath.Join(modules, "cache", "download"),
	}
}

func (g goSettings) apply(set func(name, value string), network bool) {
	// Without this flag, Go makes folders that Pawl could not remove.
	set("GOFLAGS", strings.TrimSpace(g.flags+" -modcacherw"))
	local := strings.ReplaceAll((&url.URL{Scheme: "file", Path: g.downloads}).String(), ",", "%2C")
	if network {
		set("GOPROXY", local+","+g.proxy)
		return
	}
	set("GOPROXY", local+",off")
	set("GONOPROXY", "none") // private modules can only come from the user's cache too
}
