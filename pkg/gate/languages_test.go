package gate

import (
	"strings"
	"testing"

	"pawl/pkg/task"
)

// language is a small project, and a feature for it whose test holds the word CHECK.
type language struct {
	name, command string
	needs         []string
	project       files
	feature       files
	exact, weak   string
}

const dotnetBuild = `d=$(dirname "$(readlink -f "$(command -v dotnet)")"); [ -d "$d/sdk" ] || d=$d/../lib/dotnet; ref=$(ls -d "$d"/packs/Microsoft.NETCore.App.Ref/*/ref/* | tail -1); ` +
	`"$d/dotnet" "$(ls "$d"/sdk/*/Roslyn/bincore/csc.dll | tail -1)" -nologo -out:t.dll -r:"$ref/System.Runtime.dll" *.cs && ` +
	`echo '{"runtimeOptions":{"rollForward":"LatestMajor","framework":{"name":"Microsoft.NETCore.App","version":"6.0.0"}}}' > t.runtimeconfig.json && "$d/dotnet" t.dll`

func languages() []language {
	java := func(body string) string {
		return "public class CalcTest {\n  public static void main(String[] args) {\n" + body + "  }\n}\n"
	}
	sharp := func(body string) string {
		return "static class CalcTests {\n  static void AssertTrue(bool ok) { if (!ok) throw new System.Exception(\"Assertion failed\"); }\n  static void Main() {\n" + body + "  }\n}\n"
	}
	c := func(body string) string {
		return "#include <assert.h>\n#include \"calc.h\"\n\nint main(void) {\n" + body + "  return 0;\n}\n"
	}
	rust := func(program, tests string) string {
		return "pub fn add(a: i32, b: i32) -> i32 {\n    a + b\n}\n" + program + "\n#[cfg(test)]\nmod tests {\n    use super::*;\n\n    #[test]\n    fn adds() {\n        assert_eq!(add(2, 3), 5);\n    }\n" + tests + "}\n"
	}
	typed := func(body string) string {
		return "import * as calc from './calc';\n\nfunction assertTrue(ok: boolean): void {\n  if (!ok) throw 'Assertion failed';\n}\n\nassertTrue(calc.add(2, 3) === 5);\n" + body
	}
	return []language{
		{
			name: "shell", command: "sh check.sh", needs: []string{"sh"}, exact: `= 16`, weak: `!= ""`,
			project: files{"check.sh": "for t in tests/*.test.sh; do (. \"./$t\") || exit 1; done\n", "src/add.sh": "add() { echo $(($1 + $2)); }\n", "tests/add.test.sh": ". ./src/add.sh\n[ \"$(add 2 3)\" = 5 ]\n"},
			feature: files{"src/scale.sh": "scale() { echo $(($1 * 3 + 1)); }\n", "tests/scale.test.sh": ". ./src/scale.sh\n[ \"$(scale 5)\" CHECK ]\n"},
		},
		{
			name: "C", command: "cc -o t calc.c test_calc.c && ./t", needs: []string{"cc"}, exact: "== 16", weak: "!= 0",
			project: files{"calc.h": "int add(int a, int b);\n", "calc.c": "int add(int a, int b) { return a + b; }\n", "test_calc.c": c("  assert(add(2, 3) == 5);\n")},
			feature: files{"calc.h": "int add(int a, int b);\nint scale(int x);\n", "calc.c": "int add(int a, int b) { return a + b; }\n\nint scale(int x) { return x * 3; }\n",
				"test_calc.c": c("  assert(add(2, 3) == 5);\n  assert(scale(5) + 1 CHECK);\n")},
		},
		{
			name: "Rust", command: "RUSTC --edition 2021 --test src/lib.rs -o t && ./t", needs: []string{"rustc"}, exact: "== 15", weak: "!= 0",
			project: files{"src/lib.rs": rust("", "")},
			feature: files{"src/lib.rs": rust("\npub fn scale(x: i32) -> i32 {\n    x * 3\n}\n", "\n    #[test]\n    fn scales() {\n        assert!(scale(5) CHECK);\n    }\n")},
		},
		{
			name: "Java", command: "javac -J-XX:TieredStopAtLevel=1 -d out *.java && java -ea -cp out CalcTest", needs: []string{"javac", "java"}, exact: "== 15", weak: "!= 0",
			project: files{"Calc.java": "public class Calc {\n  static int add(int a, int b) { return a + b; }\n}\n", "CalcTest.java": java("    assert Calc.add(2, 3) == 5;\n")},
			feature: files{"Scale.java": "public class Scale {\n  static int of(int x) { return x * 3; }\n}\n", "CalcTest.java": java("    assert Calc.add(2, 3) == 5;\n    assert Scale.of(5) CHECK;\n")},
		},
		{
			name: "C#", command: dotnetBuild, needs: []string{"dotnet"}, exact: "== 15", weak: "!= 0",
			project: files{"Calc.cs": "static class Calc {\n  public static int Add(int a, int b) => a + b;\n}\n", "CalcTests.cs": sharp("    AssertTrue(Calc.Add(2, 3) == 5);\n")},
			feature: files{"Scale.cs": "static class Scale {\n  public static int Of(int x) => x * 3;\n}\n", "CalcTests.cs": sharp("    AssertTrue(Calc.Add(2, 3) == 5);\n    AssertTrue(Scale.Of(5) CHECK);\n")},
		},
		{
			name: "TypeScript", command: "tsc --strict --skipLibCheck --lib es5 --module commonjs --outDir out calc.test.ts && node out/calc.test.js", needs: []string{"tsc", "node"}, exact: "=== 15", weak: "!== 0",
			project: files{"calc.ts": "export const add = (a: number, b: number): number => a + b;\n", "calc.test.ts": typed("")},
			feature: files{"calc.ts": "export const add = (a: number, b: number): number => a + b;\n\nexport type Unit = 'm' | 'cm';\n\nexport function scale(x: number): number {\n  return x * 3;\n}\n",
				"calc.test.ts": typed("assertTrue(calc.scale(5) CHECK);\n")},
		},
	}
}

func TestProofInEachLanguage(t *testing.T) {
	t.Parallel()
	for _, l := range languages() {
		t.Run(l.name, func(t *testing.T) {
			t.Parallel()
			needShell(t, l.needs...)
			if l.name == "Rust" {
				l.command = strings.Replace(l.command, "RUSTC", realPath(t, "rustc", "--print", "sysroot")+"/bin/rustc", 1)
			}
			checking := func(check string) files {
				change := files{}
				for name, text := range l.feature {
					change[name] = strings.Replace(text, "CHECK", check, 1)
				}
				return change
			}
			w := newWorld(t, l.project, l.command)
			w.Rules.Mutants = 1
			w.play(t,
				scenario{name: "exact", change: checking(l.exact), says: "The tests catch a mutant", runs: 4},
				scenario{name: "weak", change: checking(l.weak), want: task.Unproven, says: "A mutant survived"},
			)
			expectTrust(t, w, Trusted)
		})
	}
}

func TestOtherLanguageNeedsFailureOnOldSource(t *testing.T) {
	t.Parallel()
	needShell(t, "awk")
	project := files{"calc.awk": "function add(a, b) { return a + b }\n", "calc_test.awk": "BEGIN { if (add(2, 3) != 5) exit 1 }\n"}
	source := edit(project, "calc.awk", "a + b", "a < 0 ? b : a + b")
	checking := func(check string) files {
		return with(source, files{"calc_test.awk": project["calc_test.awk"] + "BEGIN { if (" + check + ") exit 1 }\n"})
	}
	newWorld(t, project, "awk -f calc.awk -f calc_test.awk").play(t,
		scenario{name: "test of the change", change: checking("add(-1, 3) != 3"), says: "none for its language"},
		scenario{name: "test of something else", change: checking("add(1, 3) != 4"), want: task.Unproven},
		scenario{name: "refactor", kind: task.Refactor, change: edit(project, "calc.awk", "a + b", "b + a"), says: "fail when calc.awk is broken"},
		scenario{name: "refactor of an unused file", kind: task.Refactor, change: files{"other.awk": "BEGIN { }\n"}, want: task.Unproven},
	)
}
