package stack

import (
	"path"
	"regexp"
	"strings"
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
	// A lock file that setup writes stays out of every commit, as all that it installs does.
	return Stack{Name: "Rust", Setup: "cargo fetch" + when(p.has("Cargo.lock"), " --locked"), Verify: "cargo test --workspace --offline"}
}

func mavenStack(p project) Stack {
	if !p.has("pom.xml") {
		return Stack{}
	}
	mvn := "mvn"
	if p.has(p.forShell("mvnw", "mvnw.cmd")) {
		mvn = p.forShell("sh mvnw", `.\mvnw.cmd`)
	}
	// Surefire fetches its provider only when it finds a test class, so dependency:go-offline is not enough. The filter
	// matches every class and no method, so that no test runs with the network. Code that does not compile is for verify to report.
	const noTest = ` "-Dtest=*#noSuchMethod" -DfailIfNoTests=false -Dsurefire.failIfNoSpecifiedTests=false` +
		" -Dmaven.test.failure.ignore -Dmaven.compiler.failOnError=false"
	return Stack{Name: "Maven", Setup: mvn + " -B -q test" + noTest, Verify: mvn + " -B -q -o test"}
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
		// The newer test platform takes its target only by a flag.
		flag := when(strings.Contains(p.read("global.json"), "Microsoft.Testing.Platform"), "--project ")
		if flag != "" && strings.HasPrefix(path.Ext(target), ".sln") {
			flag = "--solution "
		}
		// `dotnet test` builds only the test projects and what they refer to.
		s.Verify = all(s.Verify, "dotnet build "+p.quote(target)+" --no-restore", "dotnet test "+flag+p.quote(target)+" --no-build")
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
