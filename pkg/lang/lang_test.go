package lang

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pawl/pkg/internal/property"
)

func parse(name, code string) *File { return Parse(Of(name, []byte(code)), []byte(code)) }

func allLines(code string) []int {
	lines := make([]int, strings.Count(code, "\n")+1)
	for i := range lines {
		lines[i] = i + 1
	}
	return lines
}

func TestClassOf(t *testing.T) {
	for class, names := range map[Class]string{
		Source:  "calc.go src/latest.ts lib/contest.py src/main/java/Calc.java scripts/deploy.sh src/app.config.ts app/Calc.cs lib/calc.rb",
		Test:    "calc_test.go tests/test_calc.py test/calc.js src/calc.spec.ts types/calc.tst.ts tests/calc.rs src/test/java/CalcTest.java Calc.Tests/Sums.cs test_calc.c a.bats",
		Helper:  "conftest.py tests/__init__.py tests/cases.py test/helpers.js internal/testutil/fake.go",
		Fixture: "testdata/a.go tests/data/a.json src/__snapshots__/a.snap test/fixtures/a.js",
		Docs:    "README.md docs/conf.py examples/demo.js crates/a/benches/b.rs src/parse.bench.ts CHANGELOG",
		Tooling: "Makefile setup.py jest.config.js .eslintrc.js tsconfig.json",
		Data:    "config/defaults.yaml web/page.html",
	} {
		for name := range strings.FieldsSeq(names) {
			if got := ClassOf(name, Of(name, nil)); got != class {
				t.Errorf("%s: got class %d, want %d", name, got, class)
			}
		}
	}
}

func TestSameCode(t *testing.T) {
	for _, c := range []struct {
		name, before, after string
		same                bool
	}{
		{"a.py", "def f():\n  return 'a'\n", "def f():\r\n    \"\"\"Doc.\"\"\"\r\n    return \"a\"  # why\r\n", true},
		{"a.py", "if a:\n    b()\nc()\n", "if a:\n    b()\n    c()\n", false},
		{"a.py", "x = '# a'\n", "x = '# b'\n", false},
		{"a.py", "while a and b:\n  x = c or d\n", "while (\n  a and b\n):\n  x = (\n    c or d\n  )\n", true},
		{"a.py", "x = a + b * c\n", "x = (a + b) * c\n", false},
		{"a.py", "f(a, b)\n", "f((a, b))\n", false},
		{"a.js", "return a && b;", "return (\n  a &&\n  b\n);", true},
		{"a.py", "x = (1)\n", "x = (1,)\n", false},
		{"a.js", "f(a, b);", "\ufeff/* c */ f(\n  a,\n  b,\n)", true},
		{"a.js", "x = /[/]\\// + 1", "x = /[/]\\// + 2", false},
		{"a.js", "x = `${`//`} a`", "x = `${`//`} b`", false},
		{"a.go", "//go:build linux\npackage a", "//go:build never\npackage a", false},
		{"a.rs", "fn f<'a>(s: &'a str) {} // a", "fn f<'a>(s: &'a str) {} // b", true},
		{"a.rs", `let s = r#"" // a"#;`, `let s = r#"" // b"#;`, false},
		{"a.cs", `var s = @"\"; // a`, `var s = @"\"; // b`, true},
		{"a.sh", "echo ${#a} $# 1", "echo ${#a} $# 2", false},
		{"a.sh", "cat <<EOF\n# a\nEOF\n", "cat <<EOF\n# b\nEOF\n", false},
		{"a.rb", "puts 1 # a", "puts 1 # b", true},
	} {
		if got := parse(c.name, c.before).SameCode(parse(c.name, c.after)); got != c.same {
			t.Errorf("%q against %q: got %t", c.before, c.after, got)
		}
	}
}

func TestAssertionStrength(t *testing.T) {
	const goTest = "func TestA(t *testing.T) {\n%s\n}"
	for _, c := range []struct {
		name, frame string
		want        map[Strength][]string
	}{
		{"a.py", "def test_a():\n    %s\n", map[Strength][]string{
			Vacuous: {"assert True", "self.assertEqual(1, 1)", "assert f(1) == f(1)", "assert f() or True"},
			Weak:    {"assert f() is not None", "self.assertIsNotNone(f())", "assert isinstance(f(), int)", "self.assertEqual(type(f()), int)"},
			Loose:   {"assert f()", "self.assertIn(1, f())", "with pytest.raises(TypeError): f()", "m.assert_called_once_with(1)"},
			Exact:   {"assert f() == 1", "self.assertEqual(f(), 1)", "assert f().type == 1"},
		}},
		{"a.js", "it('a', (t) => {\n%s\n})", map[Strength][]string{
			Vacuous: {"expect(true).toBe(true)", "expect(f())", "assert.ok(true)"},
			Weak:    {"expect(f()).toBeDefined()", "expect(f()).not.toBeNull()", "assert.equal(typeof f(), 'string')", "assert.notEqual(f(), null)"},
			Loose:   {"assert(f())", "t.throws(() => f())", "t['throws'](f)", "expect(f()).toBeGreaterThan(1)"},
			Exact:   {"expect(f()).toEqual([1])", "t.deepEqual(f(), [1])", "f().should.equal(1)"},
		}},
		{"a.go", goTest, map[Strength][]string{
			Vacuous: {"if false { t.Fail() }", "assert.Equal(t, 1, 1)"},
			Weak:    {"if f() == nil { t.Fatal(1) }", "if _, err := f(); err != nil { t.Fatal(err) }", "require.NotNil(t, f())"},
			Loose:   {"if err == nil { t.Fatal(1) }", "if !ok(f()) { t.Error(1) }", "check(t, 1, 2)", "check[int](t, f(), 2)"},
			Exact:   {"if got := f(); got != 1 { t.Errorf(\"%d\", got) }", "assert.Equal(t, 1, f())"},
		}},
		{"a.rs", "#[test]\nfn a() { %s; }", map[Strength][]string{Weak: {"assert!(f().is_some())"}, Exact: {"assert_eq!(f(), 1)"}}},
		{"a.java", "class A { @Test void a() { %s; } }", map[Strength][]string{Weak: {"assertThat(f()).isNotNull()"}, Exact: {"assertEquals(1, f())"}}},
		{"a.cs", "class A { [Fact] public void B() { %s; } }", map[Strength][]string{Weak: {"Assert.NotNull(F())"}, Exact: {"Assert.Equal(1, F())"}}},
		{"a.sh", "test_a() {\n%s\n}", map[Strength][]string{Vacuous: {`[ "$(f)" = 1 ] || true`, "[ 1 = 1 ]"}, Weak: {`[ -n "$(f)" ]`}, Exact: {`[ "$(f 1)" = 1 ] || exit 1`}}},
	} {
		for want, statements := range c.want {
			for _, statement := range statements {
				cases := parse(c.name, fmt.Sprintf(c.frame, statement)).Suite().Cases
				if len(cases) != 1 || len(cases[0].Assertions) != 1 {
					t.Errorf("%s: want one test with one assertion", statement)
				} else if got := cases[0].Assertions[0].Strength; got != want {
					t.Errorf("%s: got strength %d, want %d", statement, got, want)
				}
			}
		}
	}
}

func TestBracketsSplitOverPreprocessorBranches(t *testing.T) {
	for name, code := range map[string]string{
		"opened twice":  "#ifdef A\nint first(void) {\n#else\nint other(void);\nint other(void) {\n#endif\n  return 1;\n}\n",
		"opened thrice": "int first(void) {\n#if A\n  if (a) {\n#elif B\n  if (b) {\n#else\n  if (c) {\n#endif\n  }\n  return 1;\n}\n",
		"closed twice":  "int first(void) {\n  if (a) {\n#if A\n  }\n#else\n#if B\n  b();\n#endif\n  }\n#endif\n  return 1;\n}\n",
		"editor's hint": "int first(void) {\n#if 0 /* for the editor */\n}\n#endif\n  return 1;\n}\n",
		"in two ifs":    "int first(void) {\n#if A\n#else\n  if (a) {\n#endif\n#if !A\n  }\n#endif\n  return 1;\n}\n",
	} {
		f := parse("a.c", code+"int last(void) { return 2; }\n")
		var owners []string
		for i := range f.tokens {
			if fn, _ := f.functionOf(i); f.is(i, "return") && f.at(fn.open).parent < 0 {
				owners = append(owners, fn.name)
			}
		}
		if !slices.Equal(owners, []string{"first", "last"}) {
			t.Errorf("%s: the returns are in %q", name, owners)
		}
	}
}

func TestSkips(t *testing.T) {
	// In each, the first test is skipped and the second is not.
	for name, code := range map[string]string{
		"mark.py":     "@pytest.mark.xfail\ndef test_a(): pass\ndef test_b(): skip = 1\n",
		"alias.py":    "slow = pytest.mark.skipif(X)\n@slow\ndef test_a(): pass\ndef test_b(): pass\n",
		"setup.py":    "class A(T):\n  def setUp(self): self.skipTest('')\n  def test_a(self): pass\nclass B(T):\n  def test_b(self): pass\n",
		"helper.go":   "func need(t *testing.T) { t.Skip() }\nfunc TestA(t *testing.T) { need(t) }\nfunc TestB(t *testing.T) {}\n",
		"describe.js": "describe.skip('x', () => { it('a', () => {}) })\nit('b', () => { query.skip(1) })\n",
		"xit.ts":      "xit('a', () => {})\ntest.each([1])('b', () => {})\n",
		"a.rs":        "#[test]\n#[ignore]\nfn a() {}\n#[test]\nfn b() {}\n",
		"A.java":      "class A { @Disabled @Test void a() {}\n @Test void b() {} }",
		"A.cs":        "class A { [Fact(Skip = \"x\")] void A1() {}\n [Fact] void B() { xs.Skip(1); } }",
	} {
		if cases := parse(name, code).Suite().Cases; len(cases) != 2 || cases[0].Skips == 0 || cases[1].Skips != 0 {
			t.Errorf("%s: got %d tests, or the wrong one skipped", name, len(cases))
		}
	}
}

func TestRows(t *testing.T) {
	for name, code := range map[string]string{
		"loop.py":  "def test_a():\n    for n in (1, 2):\n        assert f(n, [3, 4])\n",
		"table.py": "@pytest.mark.parametrize('a, b', [(1, 2), (3, 4)])\ndef test_a(a, b): pass\n",
		"map.go":   "func TestA(t *testing.T) {\n\tall := map[string]T{\n\t\t\"a\": {1},\n\t\t\"b\": {2},\n\t}\n}\n",
		"loop.go":  "func TestA(t *testing.T) {\n\tfor _, n := range []int{1, 2} {\n\t}\n}\n",
		"each.js":  "it('a', () => { ['a', 'b'].forEach(f); g({ a: 1, b: 2 }) })",
		"A.cs":     "class A { [Theory] [InlineData(1)] [InlineData(2)] void B(int n) {} }",
	} {
		if cases := parse(name, code).Suite().Cases; len(cases) != 1 || len(cases[0].Rows) != 2 {
			t.Errorf("%s: want one test with two rows", name)
		}
	}
}

func TestMutants(t *testing.T) {
	for _, c := range []struct {
		name, code, want string // want is in some mutant; "" means that there is none
	}{
		{"a.py", "def f(x):\n    if x:\n        pass\n", "if not x:"},
		{"a.py", "import os\n# 1 + 1\n\"\"\"2 + 2\"\"\"\n__all__ = ['a']\n", ""},
		{"a.go", "func F(n int) (s string, err error) {\n\treturn g(n), nil\n}", `return g(n) + "~", nil`},
		{"a.go", "func F() {\n\tif v := g(); v.ok {\n\t}\n}", "v := g(); !v.ok {"},
		{"a.go", "import (\n\t\"os\"\n)\ntype T struct {\n\tA *int `json:\"a\"`\n}", ""},
		{"a.go", "func (l List[E]) Count[K comparable](key func(E) K) int {\n\treturn g(l, key)\n}", "g(l, key) + 1"},
		{"a.go", "func F() any {\n\treturn v.String()\n}", `v.String() + "~"`},
		{"a.ts", "const m = opts?.strict\n  ? a\n  : b;", "m = !opts?.strict\n"},
		{"a.c", "int f(int a) { return g(1, a > b ? c : d); }", "g(1, !(a > b) ? c"},
		{"a.js", "const pattern = /a+/g;", "/(?!)/g"},
		{"a.ts", "import x from 'x';\nexport type A = 'a' | 1;\ninterface B { b: Array<1> }", ""},
		{"a.rs", "fn f(s: &str) -> usize {\n    s.len()\n}", "s.len() + 1"},
		{"a.rs", "fn f(a: &A) -> Option<u8> {\n    a.next()\n}", "if true { None } else { a.next() }"},
		{"a.rs", "fn f(a: A) {\n    match a {\n        Some(n) if g(n) => h(),\n    }\n}", "if !g(n) =>"},
		{"a.rs", "fn f(a: impl Read + Send) -> A {\n    a.0\n}", ""},
		{"A.java", "class A { boolean f(List<String> s) { return s.isEmpty(); } }", "return !s.isEmpty();"},
		{"a.c", "#include <a.h>\nint f(char *s);\n", ""},
		{"a.c", "#define A_VERSION_MINOR 5\n#define A_VERSION \"1.5.0\"\n", ""},
		{"a.c", "#define MOST 255\n", "254"},
		{"a.sh", "f() { echo \"$(($1 * 2))\"; }", "$(($1 + 2))"},
		{"a.rb", "x = 1 + 1", ""},
	} {
		mutants := parse(c.name, c.code).Mutants(allLines(c.code), nil)
		found := slices.ContainsFunc(mutants, func(m Mutant) bool { return bytes.Contains(m.Apply([]byte(c.code)), []byte(c.want)) })
		if found != (c.want != "") {
			t.Errorf("%q: want %q, got %+v", c.code, c.want, mutants)
		}
	}
}

func TestMutantsAreSpreadOverTheAddedLines(t *testing.T) {
	mutants := parse("a.py", "a = 1 + 2 + 3\nb = 1\nc = 'x'\n").Mutants([]int{1, 3}, nil)
	if mutants[0].Line != 1 || mutants[1].Line != 3 || slices.ContainsFunc(mutants, func(m Mutant) bool { return m.Line == 2 }) {
		t.Errorf("got %+v", mutants)
	}
}

func TestEffect(t *testing.T) {
	for code, want := range map[[2]string]string{
		{"a.py", "os.remove(p)"}:                               deletes,
		{"a.py", "from os import remove"}:                      deletes,
		{"a.py", "import subprocess"}:                          spawns,
		{"a.py", "import urllib.request"}:                      connects,
		{"a.py", "import urllib.parse\nxs.remove(1) # unlink"}: "",
		{"a.go", "import (\n\t\"os/exec\"\n)"}:                 spawns,
		{"a.go", "import \"net/http\""}:                        connects,
		{"a.go", "func f() { os.RemoveAll(d) }"}:               deletes,
		{"a.js", "const cp = require('node:child_process')"}:   spawns,
		{"a.js", "/a/.exec(s); map.delete(k)"}:                 "",
		{"a.rs", "fs::remove_dir_all(d)"}:                      deletes,
		{"A.java", "file.delete();"}:                           deletes,
		{"a.cs", "Process.Start(p);"}:                          spawns,
		{"a.c", "void f() { system(c); }"}:                     spawns,
		{"a.sh", "x=$(/bin/rm -r \"$d\")"}:                     deletes,
		{"a.sh", "add() { echo $(($1 + $2)); }"}:               "",
	} {
		if got := parse(code[0], code[1]).Effect(); got != want {
			t.Errorf("%q: got %q, want %q", code[1], got, want)
		}
	}
}

func TestDiagnose(t *testing.T) {
	for output, want := range map[string]Failure{
		"": Unexplained,
		"Traceback (most recent call last):\nAssertionError: 1 != 2":               Asserted,
		"--- FAIL: TestA\n    a_test.go:5: got 1":                                  Asserted,
		"thread 'a' panicked at src/lib.rs:3:5:\nassertion `left == right` failed": Asserted,
		"✖ failing tests:\n✖ a (1ms)\n  AssertionError [ERR_ASSERTION]: 1 == 2":    Asserted,
		"✖ failing tests:\n✖ a (1ms)\n  Refused: no\n      at a.js:2:44":           Crashed,
		"✖ failing tests:\n✖ a (51ms)\n  'test timed out after 50ms'":              Crashed,
		"--- FAIL: TestA\npanic: runtime error: index out of range":                Crashed,
		"    assert f() == 1\nE   IndexError: list index out of range":             Crashed,
		"E   ModuleNotFoundError: No module named 'a'":                             Missing,
		"TypeError: m.greet is not a function":                                     Missing,
		"./a.go:3:2: declared and not used: x\nFAIL\ta [build failed]":             Unbuilt,
		"a.ts(1,2): \x1b[91merror\x1b[0m TS2322: wrong type":                       Unbuilt,
		"Error: Failed to resolve import \"./a\" from \"a.test.ts\"":               Missing,
		"Error: Transform failed with 1 error:":                                    Unbuilt,
		"  3:1  error  Unexpected constant condition":                              Unbuilt,
		"printed by every run: TypeError\nfailed":                                  Unexplained,
	} {
		if got := Diagnose(output, "printed by every run: TypeError\n"); got != want {
			t.Errorf("%q: got %d, want %d", output, got, want)
		}
	}
}

func TestSplitTests(t *testing.T) {
	code := "fn a() {}\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn b() {}\n}\nfn c() {}\n"
	program, tests := SplitTests(Rust, []byte(code))
	if got := strings.Fields(string(program)); strings.Join(got, " ") != "fn a() {} fn c() {}" || len(program) != len(code) {
		t.Errorf("program: %q", program)
	}
	if cases := Parse(Rust, tests).Suite().Cases; len(cases) != 1 || cases[0].Line != 5 {
		t.Errorf("tests: %q", tests)
	}
}

func TestSplitTestsLeavesMembersInPlace(t *testing.T) {
	if _, tests := SplitTests(Rust, []byte("impl A {\n    #[cfg(test)]\n    fn peek(&self) {}\n}\n")); tests != nil {
		t.Errorf("tests: %q", tests)
	}
}

func TestAlignKeepsOrderAndEquality(t *testing.T) {
	property.Check(t, func(t *rapid.T) {
		items := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "b", "c"}), 0, 20)
		before, after := items.Draw(t, "before"), items.Draw(t, "after")
		last := -1
		for i, from := range Align(before, after) {
			if from >= 0 && (from <= last || before[from] != after[i]) {
				t.Fatalf("item %d is paired with %d", i, from)
			}
			last = max(last, from)
		}
	})
}

// exercise calls everything on some code, and checks that all offsets lie within it.
func exercise(t interface{ Fatalf(string, ...any) }, language Language, data []byte) {
	f := Parse(language, data)
	for _, m := range f.Mutants(allLines(string(data)), f.Names()) {
		if bytes.Equal(m.Apply(data), data) {
			t.Fatalf("the mutant %s changes nothing", m.What)
		}
	}
	lines := f.CodeLines()
	for _, c := range f.Suite().All() {
		for _, a := range c.Assertions {
			_, _, _ = data[c.Start:c.End], data[a.Start:a.End], lines[a.Line-1]
		}
	}
	program, tests := SplitTests(language, data)
	_, _, _, _, _, _, _, _ = JoinTests(program, tests), f.Symbols(), f.Uses(), f.Imported(), f.DataLines(), f.DocTests(), f.Effect(), f.Break()
	if !f.SameCode(Parse(language, data)) {
		t.Fatalf("the code differs from itself")
	}
}

func TestAnyRunOfTokensIsRead(t *testing.T) {
	pieces := append(strings.Fields("( ) [ ] { } ( ) { } , ; : . = => -> == + / < ! @ # ' \" ` $( << 1 'a' a t if else for return def func fn function class "+
		"test it skip only assert expect assertEqual Error Fatal raise throw import type TestA test_a Test cfg exit echo not 0 int []"), "\n", "\n  ", "\n    ", "\\", "\n#if A\n", "\n#else\n", "\n#endif\n")
	property.Check(t, func(t *rapid.T) {
		code := strings.Join(rapid.SliceOfN(rapid.SampledFrom(pieces), 0, 40).Draw(t, "code"), " ")
		for language := None; language <= OtherPlain; language++ {
			exercise(t, language, []byte(code))
		}
	})
}

func FuzzParse(f *testing.F) {
	for language, code := range map[Language]string{
		Go:         "func TestA(t *testing.T) {\n\tif got := []int{1}; got[0] != 1 {\n\t\tt.Error(`a`)\n\t}\n}\nfunc f() (n []int, err error) { return g(), nil }",
		Python:     "@pytest.mark.skip\ndef test_a(self):\n    '''>>> 1'''\n    assert f(r'a') == [(1, 2), (3, 4)], 'm'\n    return 1 if a else 2\n",
		TypeScript: "it.only('a', () => { expect(`${a}`).toBe(/a/) })\nexport const f = (a: number) => a + 1",
		Rust:       "fn f<'a>() -> i32 { 1 }\n#[cfg(test)]\nmod t { #[test] fn a() { assert_eq!(f(), 1); } }",
		C:          "#ifdef A\nint a(void) {\n#else\nint b(void) {\n#endif\n  assert(f(1) == 2);\n#if B\n}\n#else\n}\n#endif\n",
		CSharp:     "class A { [InlineData(1)] [Theory] int B() => Assert.Equal<int>(1, @\"a\"); }",
		Shell:      "f() { cat <<EOF\na\nEOF\nif [ \"$(g 'a')\" = 1 ]; then echo $((1 + 2)); fi; }",
	} {
		f.Add(uint8(language), []byte(code))
	}
	f.Fuzz(func(t *testing.T, language uint8, data []byte) {
		exercise(t, Language(language)%(OtherPlain+1), data)
		Diagnose(string(data), "")
	})
}

func BenchmarkSuite(b *testing.B) {
	for name, piece := range map[string]string{
		"tests": "def test_a(self):\n    self.assertEqual(f(1), [2, 3])\n", "open brackets": "f(", "nested": "assert(", "one chain": ".expect", "quotes": "'\"\"\"\\",
	} {
		data := []byte(strings.Repeat(piece, 200_000/len(piece)))
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(data)))
			for b.Loop() {
				Parse(Python, data).Suite()
			}
		})
	}
}
