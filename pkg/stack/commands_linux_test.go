package stack_test

import (
	"archive/zip"
	"bytes"
	"path/filepath"
	"strings"
	"testing"

	"pawl/pkg/config"
	"pawl/pkg/git"
	"pawl/pkg/internal/testenv"
	"pawl/pkg/sandbox"
	"pawl/pkg/stack"
	"pawl/pkg/workspace"
)

type files = testenv.Files

// lab runs a project's detected commands as Pawl does: in a check workspace, and in the sandbox if there is one.
type lab struct {
	*testenv.Repo
	t    *testing.T
	site *workspace.Site
}

func newLab(t *testing.T, project files) *lab {
	l := &lab{Repo: testenv.NewRepo(t, project), t: t}
	found, _ := stack.Detect(l.Dir)
	var options sandbox.Options
	if found.Name == "Go" {
		options.Mode = sandbox.Off // in a new cache it would compile the standard library
	}
	box, err := sandbox.New(options)
	if err != nil {
		t.Fatal(err)
	}
	system := config.Defaults()
	system.WorkspaceDir = t.TempDir()
	// Each run prints a word that only a new setup changes.
	entry := config.Repo{Path: l.Dir, SetupCmd: strings.TrimPrefix(found.Setup+" && mktemp -u > stamp", " && "), VerifyCmd: "cat stamp && " + found.Verify}
	if l.site, err = workspace.NewShared(system, box, nil, nil).Open(t.Context(), entry); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(l.site.Close)
	return l
}

func (l *lab) verify(pass bool) (stamp string) {
	l.t.Helper()
	outcome, err := l.site.Lab.Verify(l.t.Context(), workspace.Trial{Commit: git.Hash(l.Git("rev-parse", "HEAD")), Fresh: true})
	if err != nil || outcome.Passed != pass {
		l.t.Fatalf("want a pass: %t; got %v\n%s", pass, err, outcome.Output)
	}
	stamp, _, _ = strings.Cut(outcome.Output, "\n")
	return stamp
}

// greenThenRed needs a project whose source holds a 1 that its test expects.
func greenThenRed(t *testing.T, source string, project files) {
	l := newLab(t, project)
	green := l.verify(true)
	l.Commit("Break", files{source: strings.Replace(project[source], "1", "2", 1)})
	if l.verify(false) != green {
		t.Error("setup ran again")
	}
}

func TestGo(t *testing.T) {
	greenThenRed(t, "a.go", files{"go.mod": "module a\n", "a.go": "package a\nconst A = 1\n",
		"a_test.go": "package a\nfunc init() { if A != 1 { panic(A) } }\n"})
}

func TestMake(t *testing.T) {
	testenv.Need(t, "make")
	greenThenRed(t, "a", files{"Makefile": "test:\n\tgrep -q 1 a\n", "a": "1"})
}

func TestNodeThatBuildsOnInstallAndAuditsAfterItsTests(t *testing.T) {
	testenv.Need(t, "npm")
	greenThenRed(t, "a.js", files{
		"package.json": `{"scripts": {"prepare": "mkdir -p dist && cp a.js dist", "test": "node check.js", "posttest": "false audit"}}`,
		".npmrc":       "ignore-scripts=false\noffline=true\n",
		"a.js":         "exports.a = 1", "check.js": "require('assert').equal(require('./dist/a').a, 1)",
	})
}

func TestRustWithNoLockFile(t *testing.T) {
	testenv.Need(t, "cargo")
	greenThenRed(t, "src/lib.rs", files{"Cargo.toml": "[package]\nname = 'a'\nversion = '0.1.0'\n[lib]\ndoctest = false\n",
		"src/lib.rs": "pub const A: u8 = 1;\n#[test]\nfn a() { assert_eq!(A, 1); }\n"})
}

func TestPythonThatCallsAnInstalledProgram(t *testing.T) {
	testenv.Need(t, "python3")
	if found, _ := filepath.Glob("/usr/lib/python3*/ensurepip"); found == nil {
		testenv.Skip(t, "needs Python's venv module")
	}
	var wheel bytes.Buffer
	archive := zip.NewWriter(&wheel)
	for name, text := range (files{
		"dep.py": "def main(): pass\n", "dep-1.dist-info/RECORD": "", "dep-1.dist-info/entry_points.txt": "[console_scripts]\ndep = dep:main\n",
		"dep-1.dist-info/METADATA": "Metadata-Version: 2.1\nName: dep\nVersion: 1\n", "dep-1.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\n",
	}) {
		file, _ := archive.Create(name)
		_, _ = file.Write([]byte(text))
	}
	if err := archive.Close(); err != nil {
		t.Fatal(err)
	}
	greenThenRed(t, "a.py", files{
		"wheels/dep-1-py3-none-any.whl": wheel.String(), "requirements.txt": "--no-index\n--find-links wheels\ndep\n", "a.py": "A = 1\n",
		"test_a.py": "import a, os, unittest\nclass T(unittest.TestCase):\n  def test(self): assert (a.A, os.system('dep')) == (1, 0)\n",
	})
}

// Debian's own Maven repository stands in for Central.
func TestMavenFetchesWhatItsFirstTestNeeds(t *testing.T) {
	testenv.Need(t, "mvn", "javac")
	const mirror = "/usr/share/maven-repo"
	var plugins strings.Builder
	for _, name := range []string{"maven-resources-plugin", "maven-compiler-plugin", "maven-surefire-plugin"} {
		jars, _ := filepath.Glob(mirror + "/org/apache/maven/plugins/" + name + "/*/*.jar")
		if jars == nil {
			testenv.Skip(t, "needs Debian's "+name)
		}
		version := filepath.Base(filepath.Dir(jars[0]))
		plugins.WriteString("<plugin><artifactId>" + name + "</artifactId><version>" + version + "</version></plugin>")
	}
	l := newLab(t, files{
		".mvn/maven.config": "-s\nsettings.xml\n", ".mvn/jvm.config": "-XX:TieredStopAtLevel=1",
		"settings.xml": "<settings><mirrors><mirror><id>m</id><mirrorOf>*</mirrorOf><url>file://" + mirror + "</url></mirror></mirrors></settings>",
		"pom.xml": `<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>a</artifactId><version>1</version>
			<dependencies><dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.x</version></dependency></dependencies>
			<build><plugins>` + plugins.String() + `</plugins></build></project>`,
		"src/main/java/A.java": "class A { static int a = 1; }",
	})
	l.verify(true)
	// Had setup run this test, the file would be there already.
	l.Commit("Test", files{"src/test/java/ATest.java": `public class ATest { @org.junit.Test public void a() throws Exception {
		assert new java.io.File("ran").createNewFile() && A.a == 1; } }`})
	// The gate runs a failure twice, and here the first run is what shows that the runner is missing.
	_, _ = l.site.Lab.Verify(t.Context(), workspace.Trial{Commit: git.Hash(l.Git("rev-parse", "HEAD"))})
	green := l.verify(true)
	l.Commit("Break", files{"src/main/java/A.java": "class A { static int a = 2; }"})
	if l.verify(false) != green {
		t.Error("setup ran again")
	}
}

// No test framework comes with the SDK, so the project's own program stands in for one.
func TestDotnetWithTheUsersNuGetSettings(t *testing.T) {
	testenv.Need(t, "dotnet")
	home := t.TempDir()
	files{".nuget/NuGet/NuGet.Config": `<configuration><packageSources><clear/></packageSources><!-- mine --></configuration>`}.Write(t, home)
	t.Setenv("HOME", home)
	t.Setenv("DOTNET_CLI_TELEMETRY_OPTOUT", "1")
	t.Setenv("DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE", "1")
	greenThenRed(t, "A.cs", files{"A.cs": "return 1;",
		"A.Tests.csproj": `<Project><Import Project="Sdk.props" Sdk="Microsoft.NET.Sdk"/>
			<PropertyGroup><TargetFramework>net$(BundledNETCoreAppTargetFrameworkVersion)</TargetFramework><OutputType>Exe</OutputType><UseAppHost>false</UseAppHost></PropertyGroup>
			<Import Project="Sdk.targets" Sdk="Microsoft.NET.Sdk"/>
			<Target Name="VSTest"><Exec Command='dotnet "$(TargetPath)"; [ $? = 1 ] &amp;&amp; grep -q mine "${DOTNET_CLI_HOME:-$HOME}/.nuget/NuGet/NuGet.Config"'/></Target></Project>`})
}
