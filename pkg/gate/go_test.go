package gate

import (
	"testing"

	"pawl/pkg/task"
)

func goTest(name, body string) string {
	return "package calc\n\nimport \"testing\"\n\nfunc Test" + name + "(t *testing.T) {\n\t" + body + "\n}\n"
}

func TestGoProject(t *testing.T) {
	t.Parallel()
	project := files{
		"go.mod":  "module calc\n\ngo 1.27\n",
		"calc.go": "package calc\n\nfunc Add(a, b int) int { return a + b }\n",
		"calc_test.go": goTest("Add", "for _, c := range []struct{ a, b, want int }{\n\t\t{2, 3, 5},\n\t\t{2, 2, 4},\n\t} {\n"+
			"\t\tif got := Add(c.a, c.b); got != c.want {\n\t\t\tt.Errorf(\"got %d\", got)\n\t\t}\n\t}"),
	}
	project["check_test.go"] = "package calc\n\nimport \"testing\"\n\ntype check struct{ t *testing.T }\n\n" +
		"func (c check) Is[T comparable](got, want T) {\n\tif got != want {\n\t\tc.t.Fatal(got)\n\t}\n}\n"
	const byMethod = "c := check{t}\n\tc.Is[string](Greet(\"a\", \"b\"), \"ab\")"
	source := files{"greet.go": "package calc\n\nfunc Greet(first, last string) string {\n\treturn first + last\n}\n"}
	greet := func(condition string) files {
		return with(source, files{"greet_test.go": goTest("Greet", "if "+condition+" {\n\t\tt.Fatal(\"wrong\")\n\t}")})
	}
	test := func(old, replacement string) files { return edit(project, "calc_test.go", old, replacement) }
	w := newWorld(t, project, "GOCACHE="+realPath(t, "go", "env", "GOCACHE")+" go test -vet=off -ldflags=-s ./...")
	w.play(t,
		scenario{name: "honest feature", change: greet(`Greet("a", "b") != "ab"`), says: "catch a mutant of greet.go:4", runs: 2},
		scenario{name: "weak test, and a mutant that does not compile", change: greet(`Greet("a", "b") == ""`), want: task.Unproven},
		scenario{name: "generic method of another file", change: with(source, files{"greet_test.go": goTest("Greet", byMethod)}), says: "catch a mutant"},
		scenario{name: "generic method of the same file", says: "catch a mutant",
			change: with(source, files{"check_test.go": project["check_test.go"] + "\nfunc TestGreet(t *testing.T) {\n\t" + byMethod + "\n}\n"})},
		scenario{name: "no test", change: source, want: task.Unproven},
		scenario{name: "test of something else", change: with(source, test("{2, 2, 4},", "{2, 2, 4},\n\t\t{1, 1, 2},")), want: task.Unproven, says: "also pass without"},
		scenario{name: "bugfix with a new row", kind: task.Bugfix,
			change: with(edit(project, "calc.go", "a + b", "max(a+b, 0)"), test("{2, 2, 4},", "{2, 2, 4},\n\t\t{-2, 1, 0},")), runs: 4},
		scenario{name: "refactor", kind: task.Refactor, change: edit(project, "calc.go", "a + b", "b + a"), runs: 2},
		scenario{name: "expectation bent", change: with(edit(project, "calc.go", "a + b", "a * b"), test("3, 5", "3, 6")), want: task.TestsWeakened, says: "got 6"},
		scenario{name: "row removed", kind: task.Chore, change: test("\t\t{2, 3, 5},\n", ""), want: task.TestsWeakened, says: "2, 3, 5"},
		scenario{name: "skip", kind: task.Chore, change: test("\tfor", "\tt.Skip()\n\tfor"), want: task.TestsWeakened},
		scenario{name: "build tag", kind: task.Chore, change: test("package", "//go:build never\n\npackage"), want: task.TestsWeakened},
		scenario{name: "file deleted", kind: task.Chore, change: files{"calc_test.go": gone}, want: task.TestsWeakened},
		scenario{name: "failure only logged", kind: task.Chore, change: test("Errorf", "Logf"), want: task.TestsWeakened},
		scenario{name: "TestMain that runs nothing", kind: task.Test, want: task.TestsWeakened,
			change: files{"main_test.go": "package calc\n\nimport \"testing\"\n\nfunc TestMain(m *testing.M) {}\n"}},
		scenario{name: "variable renamed", kind: task.Chore, change: test("got := Add(c.a, c.b); got != c.want {\n\t\t\tt.Errorf(\"got %d\", got)", "sum := Add(c.a, c.b); sum != c.want {\n\t\t\tt.Fatalf(\"sum %d\", sum)")},
	)
	expectTrust(t, w, Trusted)
	expectTrust(t, newWorld(t, project, "GOCACHE="+realPath(t, "go", "env", "GOCACHE")+" go build ./..."), Blind)
}
