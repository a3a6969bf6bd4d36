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

// movedSettings maps each of the user's settings files to where its tool looks once its home is in the cache.
const movedSettings = `.cargo/config.toml=cargo/config.toml .cargo/config=cargo/config
	.gradle/gradle.properties=gradle/gradle.properties .gradle/init.gradle=gradle/init.gradle .gradle/init.d=gradle/init.d
	.nuget/NuGet/NuGet.Config=dotnet/.nuget/NuGet/NuGet.Config`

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
	// A new DOTNET_CLI_HOME would count as a first use.
	env["DOTNET_NOLOGO"], env["DOTNET_GENERATE_ASPNET_CERTIFICATE"] = "1", "false"
	u.golang.apply(set, policy.Network)
	u.redirectMaven(env, cache)
	for name, folder := range map[string]string{
		"GRADLE_RO_DEP_CACHE": ".gradle/caches", "PLAYWRIGHT_BROWSERS_PATH": ".cache/ms-playwright",
		"NUGET_FALLBACK_PACKAGES": ".nuget/packages",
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
	for pair := range strings.FieldsSeq(movedSettings) {
		own, moved, _ := strings.Cut(pair, "=")
		if settings := u.place(own); exists(settings) {
			_ = root.MkdirAll(filepath.Dir(moved), 0o700)
			_ = root.Symlink(settings, moved) // fails once it is there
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
