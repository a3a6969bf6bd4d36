package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// cacheVariables maps each variable to a folder of the Policy's cache, as the user's own are read-only.
const cacheVariables = `XDG_CACHE_HOME=xdg
	GOPATH=go GOMODCACHE=go/pkg/mod GOCACHE=go-build GOLANGCI_LINT_CACHE=golangci-lint
	npm_config_cache=npm PNPM_HOME=pnpm YARN_GLOBAL_FOLDER=yarn COREPACK_HOME=corepack BUN_INSTALL_CACHE_DIR=bun DENO_DIR=deno
	PIP_CACHE_DIR=pip UV_CACHE_DIR=uv POETRY_CACHE_DIR=poetry WORKON_HOME=pipenv
	CARGO_HOME=cargo MAVEN_USER_HOME=maven GRADLE_USER_HOME=gradle
	DOTNET_CLI_HOME=dotnet NUGET_PACKAGES=nuget NUGET_HTTP_CACHE_PATH=nuget-http`

// redirectCaches points the toolchains at the Policy's cache, and at the user's own as a read-only source
// where a toolchain can take one. A variable that the Policy passes by name is left as it is.
func (u user) redirectCaches(env environment, policy Policy) error {
	cache := "/tmp/pawl-cache"
	if policy.Cache != "" {
		cache = policy.Cache
		if err := u.prepareCache(cache); err != nil {
			return err
		}
	}
	set := func(name, value string) {
		if env[name] == "" || !named(policy.PassEnv, name) {
			env[name] = value
		}
	}
	delete(env, "NPM_CONFIG_CACHE")
	delete(env, "YARN_CACHE_FOLDER")
	for pair := range strings.FieldsSeq(cacheVariables) {
		name, folder, _ := strings.Cut(pair, "=")
		set(name, filepath.Join(cache, folder))
	}
	u.golang.apply(set, policy.Network)
	u.redirectMaven(env, cache)
	for name, folder := range map[string]string{
		"GRADLE_RO_DEP_CACHE": ".gradle/caches", "PLAYWRIGHT_BROWSERS_PATH": ".cache/ms-playwright",
	} {
		if path := u.place(folder); exists(path) {
			env[name] = cmp.Or(env[name], path)
		}
	}
	if !exists(u.place(".local/share/uv/python")) {
		env["UV_PYTHON_INSTALL_DIR"] = cmp.Or(env["UV_PYTHON_INSTALL_DIR"], filepath.Join(cache, "uv-python"))
	}
	return nil
}

// prepareCache makes the folder, and links in the settings that would be lost when a tool's home moves.
func (u user) prepareCache(cache string) error {
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return err
	}
	root, err := os.OpenRoot(cache) // children write here, and a link of theirs must not lead Pawl out
	if err != nil {
		return err
	}
	defer func() { _ = root.Close() }()
	for _, name := range []string{
		"cargo/config.toml", "gradle/gradle.properties", "gradle/init.gradle", "gradle/init.d",
	} {
		if settings := u.place("." + name); exists(settings) {
			_ = root.Mkdir(filepath.Dir(name), 0o700) // both fail once they are there
			_ = root.Symlink(settings, name)
		}
	}
	return nil
}

// redirectMaven uses the tail repository of Maven 3.9, which older versions pass over.
func (u user) redirectMaven(env environment, cache string) {
	local, tail := filepath.Join(cache, "maven/repository"), u.place(".m2/repository")
	name, quote := "MAVEN_OPTS", ""
	if strings.ContainsAny(local+tail, " \t") {
		// mvn splits MAVEN_OPTS at spaces. This one takes quotes, but makes every JVM print a line.
		name, quote = "JAVA_TOOL_OPTIONS", `"`
	}
	env[name] = strings.TrimSpace(env[name] +
		" -Dmaven.repo.local=" + quote + local + quote + " -Dmaven.repo.local.tail=" + quote + tail + quote)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
