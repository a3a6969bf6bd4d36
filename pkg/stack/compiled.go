package stack

import (
	"path"
	"regexp"
)

func goStack(p project) Stack {
	if !p.has("go.mod", "go.work") {
		return Stack{}
	}
	packages := "./..."
	if p.has("go.work") {
		packages = "work"
	}
	// Unlike `go mod download`, listing never writes go.sum. `go test` compiles packages that have no tests too.
	return Stack{Name: "Go", Setup: when(!p.has("vendor/modules.txt"), `go list -deps -test -f "{{/**/}}" `+packages), Verify: "go test " + packages}
}

func rustStack(p project) Stack {
	if !p.has("Cargo.toml") {
		return Stack{}
	}
	s := Stack{Name: "Rust", Setup: "cargo fetch --locked", Verify: "cargo test --workspace --offline"}
	if regexp.MustCompile(`(?m)^[*/]*Cargo\.lock\s*$`).MatchString(p.read(".gitignore")) {
		s.Setup = "cargo fetch"
	} else if !p.has("Cargo.lock") {
		// Cargo cannot fetch without writing a lock file, which must not end up in a commit.
		s.Setup = "cargo fetch && " + when(p.windows, "del") + when(!p.windows, "rm") + " Cargo.lock"
	}
	return s
}

func mavenStack(p project) Stack {
	if !p.has("pom.xml") {
		return Stack{}
	}
	mvn := "mvn"
	if p.windows && p.has("mvnw.cmd") {
		mvn = `.\mvnw.cmd`
	} else if !p.windows && p.has("mvnw") {
		mvn = "sh mvnw"
	}
	// Surefire fetches its provider only when it runs a test, so dependency:go-offline is not enough.
	// Code that does not compile is for verify to report.
	return Stack{Name: "Maven", Setup: mvn + " -B -q --fail-never test -Dmaven.test.failure.ignore=true", Verify: mvn + " -B -q -o test"}
}

func dotnetStack(p project) Stack {
	targets := p.glob("*.slnx", "*.sln", "src/*.sln")
	if len(targets) > 0 {
		targets = targets[:1]
	} else if targets = p.glob("*[Tt]est*.??proj", "*/*[Tt]est*.??proj", "*/*/*[Tt]est*.??proj"); len(targets) == 0 {
		targets = p.glob("*.csproj", "*.fsproj", "*.vbproj")
	}
	s := Stack{Name: ".NET"}
	for _, target := range targets {
		locked := p.has(path.Join(path.Dir(target), "packages.lock.json"), "*/packages.lock.json", "*/*/packages.lock.json")
		s.Setup = all(s.Setup, "dotnet restore "+p.quote(target)+when(locked, " --locked-mode"))
		// `dotnet test` builds only the test projects and what they refer to.
		s.Verify = all(s.Verify, "dotnet build "+p.quote(target)+" --no-restore", "dotnet test "+p.quote(target)+" --no-build")
	}
	return s
}

func makeStack(p project) Stack {
	rules := p.read("GNUmakefile", "Makefile", "makefile")
	for _, target := range []string{"test", "tests", "check"} {
		if regexp.MustCompile(`(?m)^(?:[\w.-]+ +)*` + target + `(?: +[\w.-]+)* *:(?:[^=]|$)`).MatchString(rules) {
			return Stack{Name: "Make", Verify: "make " + target}
		}
	}
	return Stack{}
}
