package stack

import (
	"path"
	"slices"
	"strings"
)

// IsLockFile reports whether a slash-separated path is a file that a package manager generates.
func IsLockFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch name {
	case "go.sum", "go.work.sum",
		"package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb", "deno.lock",
		"uv.lock", "poetry.lock", "pdm.lock", "pipfile.lock", "pylock.toml", "pixi.lock",
		"cargo.lock", "packages.lock.json", "paket.lock", "gradle.lockfile",
		"gemfile.lock", "composer.lock", "mix.lock", "pubspec.lock", "podfile.lock", "package.resolved", "flake.lock":
		return true
	}
	return false
}

// IsManifest reports whether a slash-separated path declares dependencies, so that a change to it calls for a new setup.
// A lock file is not a manifest.
func IsManifest(file string) bool {
	name := strings.ToLower(path.Base(file))
	switch name {
	case "go.mod", "go.work",
		"package.json", "pnpm-workspace.yaml", "deno.json",
		"pyproject.toml", "setup.py", "setup.cfg", "pipfile",
		"cargo.toml", "pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts", "libs.versions.toml",
		"directory.packages.props", "directory.build.props", "packages.config", "global.json",
		"gemfile", "composer.json", "mix.exs", "pubspec.yaml", "package.swift":
		return true
	}
	switch path.Ext(name) {
	case ".csproj", ".fsproj", ".vbproj", ".sln", ".slnx", ".gemspec":
		return true
	case ".txt", ".in":
		return strings.Contains(name, "requirements") || strings.HasPrefix(name, "constraints") ||
			path.Base(path.Dir(file)) == "requirements"
	}
	return false
}

// Rebuilt reports whether an untracked path that setup left is build output that the verify command makes again.
// Kept, it would go stale, or be rewritten and so look like damage to what was installed.
func Rebuilt(file, verify string) bool {
	switch {
	case path.Base(file) == "__pycache__": // Python checks it by whole seconds
		return true
	case path.Base(file) == "target":
		return strings.Contains(verify, "mvn")
	}
	return slices.Contains([]string{"dist", "build", "lib", "out", "esm", "cjs", "types"}, file) &&
		containsAny(verify+" ", " run prepare ", " run postinstall ")
}

// LacksDownload reports whether a build failed for want of something that a new setup would fetch.
func LacksDownload(output string) bool {
	return containsAny(output,
		"module lookup disabled by GOPROXY=off",
		"--offline was specified", "you're using offline mode (--offline)", // Cargo
		"in offline mode and the artifact", "MultipleArtifactsNotFoundException", // Maven
		"NETSDK1064", "NETSDK1004", // a package or the record of a restore is missing
	)
}
