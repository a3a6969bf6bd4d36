package sandbox

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/secret"
)

// allowedNames is matched in any letter case. A name that ends in * is a prefix, which never lets a
// secret-named variable through.
const allowedNames = `
	PATH HOME USER LOGNAME SHELL TERM NO_COLOR LANG LANGUAGE LC_* TZ TZDIR LOCALE_ARCHIVE TMPDIR TMP TEMP CI
	XDG_CONFIG_HOME XDG_DATA_HOME XDG_STATE_HOME XDG_CACHE_HOME XDG_CONFIG_DIRS XDG_DATA_DIRS

	HTTP_PROXY HTTPS_PROXY ALL_PROXY NO_PROXY SSL_CERT_FILE SSL_CERT_DIR NIX_SSL_CERT_FILE CURL_CA_BUNDLE
	REQUESTS_CA_BUNDLE NODE_EXTRA_CA_CERTS

	CC CXX AR CFLAGS CXXFLAGS CPPFLAGS LDFLAGS CPATH LIBRARY_PATH LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT
	DEVELOPER_DIR MACOSX_DEPLOYMENT_TARGET ASDF_* MISE_* NIX_CC* NIX_CFLAGS_* NIX_LDFLAGS NIX_BINTOOLS*

	GOROOT GOPATH GOCACHE GOMODCACHE GOENV GOFLAGS GOPROXY GONOPROXY GOPRIVATE GOSUMDB GONOSUMDB GOINSECURE
	GOTOOLCHAIN GOEXPERIMENT GOMAXPROCS CGO_*

	NODE_OPTIONS NODE_USE_* NPM_CONFIG_* YARN_* PNPM_HOME COREPACK_* NVM_DIR NVM_HOME NVM_SYMLINK FNM_DIR VOLTA_HOME
	BUN_INSTALL DENO_DIR PLAYWRIGHT_BROWSERS_PATH

	PYTHONUTF8 PYTHONIOENCODING PYTHONUNBUFFERED PYENV_ROOT PYENV_VERSION PIP_* UV_* POETRY_*

	CARGO_HOME CARGO_BUILD_JOBS CARGO_HTTP_* CARGO_NET_* CARGO_REGISTRIES_* RUSTUP_* RUSTFLAGS RUST_BACKTRACE

	JAVA_HOME JDK_HOME JAVA_OPTS JAVA_TOOL_OPTIONS M2_HOME MAVEN_HOME MAVEN_OPTS MAVEN_ARGS GRADLE_HOME GRADLE_OPTS
	GRADLE_USER_HOME ANDROID_HOME DOTNET_* NUGET_PACKAGES

	SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT OS USERNAME USERDOMAIN COMPUTERNAME USERPROFILE HOMEDRIVE HOMEPATH
	APPDATA LOCALAPPDATA ALLUSERSPROFILE PUBLIC PROGRAMDATA PROGRAMFILES* PROGRAMW6432 COMMONPROGRAM* PSMODULEPATH
	NUMBER_OF_PROCESSORS PROCESSOR_* INCLUDE LIB LIBPATH VSINSTALLDIR VCINSTALLDIR VCTOOLS* WINDOWSSDK*`

// deniedNames fall under an allowed prefix, but would send an install into the user's own project or environment.
const deniedNames = `NPM_CONFIG_LOCAL_PREFIX PIP_TARGET PIP_PREFIX PIP_ROOT PIP_USER PIP_PYTHON
	UV_PROJECT UV_PROJECT_ENVIRONMENT UV_WORKING_DIR UV_SYSTEM_PYTHON`

type allowList struct {
	exact    map[string]bool
	prefixes []string
}

var allowed = sync.OnceValue(func() allowList {
	list := allowList{exact: map[string]bool{}}
	for name := range strings.FieldsSeq(allowedNames) {
		if prefix, ok := strings.CutSuffix(name, "*"); ok {
			list.prefixes = append(list.prefixes, prefix)
		} else {
			list.exact[name] = true
		}
	}
	for name := range strings.FieldsSeq(deniedNames) {
		list.exact[name] = false
	}
	list.exact["COREPACK_INTEGRITY_KEYS"] = true // public keys
	return list
})

func (l allowList) has(name string) bool {
	name = strings.ToUpper(name)
	if verdict, ok := l.exact[name]; ok {
		return verdict
	}
	return slices.ContainsFunc(l.prefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) &&
		!secret.IsSecretName(name)
}

// environment maps names, in upper case on Windows, to values.
type environment map[string]string

func envKey(name string) string {
	if runtime.GOOS == "windows" {
		return strings.ToUpper(name)
	}
	return name
}

func inherit(own, pass []string) environment {
	env := environment{}
	var virtualenv string
	for _, entry := range own {
		name, value, _ := strings.Cut(entry, "=")
		name = envKey(name)
		if name == "VIRTUAL_ENV" {
			virtualenv = value
		}
		if allowed().has(name) || named(pass, name) && !isOwnToken(name) {
			env[name] = value
		}
	}
	if env["VIRTUAL_ENV"] != "" { // asked for by name
		virtualenv = ""
	}
	if path, ok := env["PATH"]; ok {
		env["PATH"] = cleanPath(path, virtualenv)
	}
	// Python trusts bytecode whose source has the same size and second, so none is written, except by installers.
	env["PYTHONDONTWRITEBYTECODE"] = "1"
	env["UV_COMPILE_BYTECODE"] = "1"
	return env
}

func named(names []string, key string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return envKey(name) == key })
}

func isOwnToken(name string) bool {
	return strings.HasPrefix(name, "PAWL_") && secret.IsSecretName(name)
}

// cleanPath drops the user's virtualenv, which an install would repoint at the workspace, and relative
// folders, through which a workspace could supply any program.
func cleanPath(path, virtualenv string) string {
	folders := slices.DeleteFunc(filepath.SplitList(path), func(folder string) bool {
		return !filepath.IsAbs(folder) ||
			virtualenv != "" && envKey(filepath.Dir(filepath.Clean(folder))) == envKey(filepath.Clean(virtualenv))
	})
	return strings.Join(folders, string(os.PathListSeparator))
}

func (e environment) replaceTemp(dir string) {
	delete(e, "TMP")
	delete(e, "TEMP")
	e["TMPDIR"] = dir
}

// with returns the variables as NAME=value, after the overrides.
func (e environment) with(overrides []string) []string {
	for _, entry := range overrides {
		name, value, _ := strings.Cut(entry, "=")
		e[envKey(name)] = value
	}
	list := make([]string, 0, len(e))
	for _, name := range slices.Sorted(maps.Keys(e)) {
		list = append(list, name+"="+e[name])
	}
	return list
}
