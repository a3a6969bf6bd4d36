package gate

import (
	"strings"
	"testing"

	"pawl/pkg/lang"
)

// edited reads an edit to one file, with no repo behind it.
func edited(name, before, after string) *file {
	f := &file{language: lang.Of(name, nil)}
	f.Path, f.Old, f.New, f.class = name, "old", "new", lang.ClassOf(name, f.language)
	f.before.data, f.after.data = []byte(before), []byte(after)
	f.parse()
	return f
}

// edits are changes to one test file, each written as "old text -> new text", several being parted by " ;; ".
type edits struct {
	name, text     string
	weakened, fine []string
}

func (e edits) apply(t *testing.T, edit string) *file {
	t.Helper()
	after := e.text
	for one := range strings.SplitSeq(edit, " ;; ") {
		old, replacement, _ := strings.Cut(one, " -> ")
		if !strings.Contains(after, old) {
			t.Fatalf("%s does not hold %q", e.name, old)
		}
		after = strings.Replace(after, old, replacement, 1)
	}
	return edited(e.name, e.text, after)
}

func TestEditsToOldTests(t *testing.T) {
	t.Parallel()
	for _, e := range []edits{goEdits, testifyEdits, pytestEdits, unittestEdits, jestEdits, nodeEdits, subtestEdits, rustEdits, javaEdits, sharpEdits, cEdits, shellEdits, dataEdits, unknownEdits} {
		for want, all := range map[bool][]string{true: e.weakened, false: e.fine} {
			for _, edit := range all {
				files := []*file{e.apply(t, edit)}
				_, detail := files[0].switchesOff(files)
				for _, loss := range pairCases(files).losses(picking{byMark: true}) {
					detail += loss.detail
				}
				if (detail != "") != want {
					t.Errorf("%s: %q: want weakened %t, got %q", e.name, edit, want, detail)
				}
			}
		}
	}
}

var goEdits = edits{"calc_test.go", `package calc

func TestAdd(t *testing.T) {
	tests := []row{
		{name: "small", a: 1, want: 2},
		{name: "large", a: 9, want: 18},
	}
	for _, tc := range tests {
		t.Run(tc.name, func(t *testing.T) {
			got, err := Double(tc.a)
			if err != nil {
				t.Fatal(err)
			}
			if got != tc.want {
				t.Errorf("got %d", got)
			}
		})
	}
}

func TestName(t *testing.T) {
	names := map[int]string{1: "one", 2: "two"}
	for n, name := range names {
		if Name(n) != name {
			t.Error(n)
		}
	}
	same := func(n int, name string) {
		if Name(n) != name {
			t.Error(n)
		}
	}
	same(5, "five")
	got := Name(3)
	want := "three"
	if got != want {
		t.Error(got)
	}
}
`, []string{
	"tests := -> return\ntests :=", "t.Run( -> if tc.a == 9 {\ncontinue\n}\nt.Run(", "t.Run( -> if tc.a == 9 {\nbreak\n}\nt.Run(",
	`same(5, "five") -> `, "range tests -> range tests[:1]", "TestAdd -> Testadd", `, 2: "two" -> `, "want: 18 -> want: 18, skip: true",
	`want := "three" -> want := got`, `want := "three" -> want := Name(3)`, "got != tc.want -> got != tc.want && tc.a < 9",
}, []string{
	"TestName -> TestNames ;; got := Name(3) -> same(6, \"six\")\ngot := Name(3)", `"small" -> "a small number"`, `2: "two" -> 2: "two", 4: "four"`, `want := "three" -> const want = "three"`,
	"if err != nil -> if tc.wantErr {\nif err == nil {\nt.Fatal(1)\n}\nreturn\n}\nif err != nil",
	"if err != nil -> if (err != nil) != tc.wantErr ;; if got != -> if tc.wantErr {\nreturn\n}\nif got != ;; want: 18}, -> want: 18},\n{a: -1, wantErr: true},",
	"got, err := -> t.Parallel()\ngot, err :=", "if got != want -> if got == \"\" {\nt.Errorf(\"empty\")\nreturn\n}\nif got != want",
}}

var testifyEdits = edits{"suite_test.go", `package calc

func (cs *CalcSuite) TestAdd() {
	cs.Equal(5, Add(2, 3))
}

func TestParse(t *testing.T) {
	r := require.New(t)
	n, err := Parse("1")
	assert.NoError(t, err)
	assert.True(t, n.Valid)
	r.Equal(1, n.Value)
	assert.Error(t, Check(n))
}
`, []string{"cs.Equal(5, Add(2, 3)) -> Add(2, 3)", "r.Equal(1, n.Value) -> r.NotZero(n.Value)", "assert.True -> assert.NotNil"},
	[]string{"assert.NoError -> require.NoError", "assert.True -> require.True", `assert.Error(t, Check(n)) -> assert.ErrorContains(t, Check(n), "odd")`}}

var pytestEdits = edits{"test_calc.py", `WORDS = ["a", "b"]

class TestCalc:
    @pytest.mark.parametrize("word", WORDS)
    def test_word(self, word):
        assert valid(word)

    def test_add(self):
        result = add(2, 3)
        expected = 5
        assert result == expected
        with pytest.raises(ValueError):
            add(None, 1)
`, []string{
	"TestCalc -> CalcChecks", "def test_add -> @pytest.mark.slow\n    def test_add", `, "b" -> `, "expected = 5 -> expected = result", "(ValueError) -> ((ValueError, TypeError))", "(ValueError) -> (Exception)",
	"result = -> return True\n        result =", "== expected -> == pytest.approx(expected, abs=9)",
	"result = -> skip('later')\n        result =",
}, []string{"TestCalc -> TestArithmetic", `"b" -> "b", "c"`, "(ValueError) -> (ValueError, match='None')", "valid(word) -> valid(word) is True", "test_add(self) -> test_add(self) -> None"}}

var unittestEdits = edits{"test_unit.py", `class Calc(unittest.TestCase):
    def test_all(self):
        self.assertEqual(split("a b"), ["a", "b"])
        self.assertTrue(even(2))
        self.assertFalse(even(3))
        self.assertIn("a", letters())
        self.assertIsNone(find(9))
        self.assertGreater(size(), 1)
        with self.assertRaises(KeyError):
            get(9)
`, []string{"assertEqual -> assertCountEqual", "assertIsNone -> assertFalse", "assertGreater -> assertGreaterEqual", "self.assertTrue(even(2)) -> assert even(2) or odd(2)"}, []string{
	`self.assertEqual(split("a b"), ["a", "b"]) -> assert split("a b") == ["a", "b"]`, "self.assertTrue(even(2)) -> assert even(2)", "self.assertFalse(even(3)) -> assert not even(3)",
	`self.assertIn("a", letters()) -> assert "a" in letters()`, "self.assertIsNone(find(9)) -> assert find(9) is None", "self.assertGreater(size(), 1) -> assert size() > 1",
	"self.assertRaises -> pytest.raises", "assertRaises(KeyError) -> assertRaisesRegex(KeyError, '9')", "Calc(unittest.TestCase) -> TestCalc",
}}

var jestEdits = edits{"calc.test.ts", `describe('calc', () => {
  const sums = { one: 1, two: 2 };
  it('adds', async () => {
    const two = add(1, 1);
    expect(two).toBe(2);
    expect(find(9)).toBeNull();
    expect(split('a')).toStrictEqual(['a']);
    expect(() => add()).toThrow();
    await expect(load()).rejects.toThrow('gone');
    expect(double([
      1,
    ])).toEqual([
      2,
    ]);
    Object.entries(sums).forEach(([name, n]) => {
      expect(count(name)).toBe(n);
    });
  });
});
`, []string{
	"expect(two) -> if (false) expect(two)", "expect(two) -> false && expect(two)", "it( -> if (process.env.SLOW) it(", "const sums -> return;\nconst sums", "const two -> return undefined;\nconst two",
	"      1, ->  ;;       2, -> ", "toBeNull -> toBeFalsy", "toStrictEqual -> toEqual", "toThrow('gone') -> toThrow()", ", two: 2 -> ", "await expect -> expect",
	"it( -> it.concurrent.skip(", "describe( -> describe.skipIf(true)(", "it( -> it.todo(",
}, []string{"      1, -> 1,\n3, ;;       2, -> 2,\n6,", "toThrow() -> toThrow(TypeError)", "toThrow() -> toThrowError()", "toBe(2) -> toStrictEqual(2)", "it( -> test(", "await expect(load()).rejects.toThrow('gone'); -> await expect(load())\n.rejects.toThrow(\"gone\")"}}

var nodeEdits = edits{"test/calc.js", `it('adds', function (done) {
  const two = add(1, 1);
  assert.strictEqual(two, 2);
  assert.deepStrictEqual(parts(), { a: 1 });
  expect(even(2)).to.be.true;
  done();
});
`, []string{"const two -> return done();\nconst two", "const two -> if (slow) return done();\nconst two", "strictEqual -> equal", "be.true -> be.ok", "const two -> this.skip();\nconst two",
	"it( -> it.expectFailure(", "'adds', -> 'adds', { expectFailure: /x/ },", "deepStrictEqual -> partialDeepStrictEqual"},
	[]string{"strictEqual -> deepStrictEqual", "function (done) -> (done) =>", "const two -> if (broken) return done(broken);\nconst two"}}

var subtestEdits = edits{"test/calc.test.js", `import assert from 'node:assert/strict';
test('one', () => { assert.equal(one(), 1) });
test('calc', async (t) => {
  t.plan(1);
  await t.test('adds', (t) => { t.assert.equal(add(1, 1), 2) });
});
`, []string{"  await t.test('adds', (t) => { t.assert.equal(add(1, 1), 2) }); ->  ;; plan(1) -> plan(0)",
	"assert/strict -> assert", "'one', -> 'one', { 'skip': true },", `'one', -> 'one', { "only": true },`},
	[]string{"assert from 'node:assert/strict' -> { strict as assert } from 'node:assert'", "'one', -> 'skip', { 'skip': false },", "plan(1); -> plan(2);\n  await t.test('halves', (t) => { t.assert.equal(half(4), 2) });"}}

var rustEdits = edits{"src/lib.rs", `pub fn add(a: i32, b: i32) -> i32 { a + b }

#[cfg(test)]
mod more;

#[cfg(test)]
mod tests {
    macro_rules! sum {
        ($name:ident: $a:expr => $want:expr) => {
            #[test]
            fn $name() { assert_eq!(add($a, $a), $want); }
        };
    }
    sum!(one: 1 => 2);
    sum!(two: 2 => 4);

    #[test]
    fn adds() {
        assert_eq!(add(2, 3), 5);
        assert!(add(2, 3) > 0);
    }

    #[test]
    #[should_panic(expected = "overflow")]
    fn overflows() { add(i32::MAX, 1); }
}
`, []string{
	"#[cfg(test)]\nmod more; -> ", "sum!(two: 2 => 4); -> ", "#[test]\n    fn adds -> fn adds", "fn adds -> #[should_panic]\nfn adds", `(expected = "overflow") -> `,
	"#[cfg(test)]\nmod tests -> #[cfg(all(test, feature = \"slow\"))]\nmod tests",
}, []string{`3), 5) -> 3), 5, "sum of {}", 2)`, `> 0) -> > 0, "positive")`, "sum!(two -> sum!(three: 3 => 6);\nsum!(two", "mod more; -> mod more;\n#[cfg(test)]\nmod most;"}}

var javaEdits = edits{"src/test/java/CalcTest.java", `import org.junit.jupiter.api.Test;
class CalcTest {
  @Test
  void adds() {
    int five = Calc.add(2, 3);
    assertEquals(5, five);
    assertThat(Calc.name(1)).isEqualTo("one");
  }
  @Test(expected = ArithmeticException.class)
  public void divides() { Calc.divide(1, 0); }
  @ParameterizedTest
  @ValueSource(ints = {2, 4})
  void even(int n) { assertTrue(Calc.even(n)); }
}
`, []string{
	"void adds -> private void adds", "void adds -> static void adds", "isEqualTo -> isEqualToIgnoringCase", "ArithmeticException -> Exception",
	", 4} -> }", "assertEquals( -> if (false) assertEquals(", "int five -> Assumptions.abort();\nint five", "class CalcTest -> @Disabled class CalcTest",
}, []string{"void adds -> @DisplayName(\"adds\") public void adds", `5, five) -> 5, five, "sum")`, `(5, five) -> ("sum", 5, five)`, "assertTrue -> Assertions.assertTrue", "int five -> var five"}}

var sharpEdits = edits{"CalcTests.cs", `using Xunit;
public class CalcTests {
  [Theory]
  [InlineData(1, 2)]
  [InlineData(2, 4)]
  public void Doubles(int n, int want) {
    var got = Calc.Double(n);
    Assert.Equal(want, got);
    Calc.Name(1).Should().Be("one");
  }
}
`, []string{"[InlineData(2, 4)] -> ", "[Theory] -> [Theory(Skip = \"later\")]", "var got -> Skip.If(true);\nvar got", ".Be(\"one\") -> .NotBeNull()", "    Assert.Equal(want, got); -> #if SLOW\nAssert.Equal(want, got);\n#endif"},
	[]string{"Doubles -> DoublesANumber", "[InlineData(2, 4)] -> [InlineData(2, 4)]\n[InlineData(3, 6)]"}}

var cEdits = edits{"tests.c", `#define T(ok) do { if (!(ok)) { failed++; } } while (0)
void test_add(void);

int main(void) {
  test_add();
  return failed;
}

void test_add(void) {
  int two = add(1, 1);
  T(two == 2);
  assert(add(2, 3) == 5);
}
`, []string{"  test_add(); -> ", "T(two == 2); -> ", "two == 2 -> two > 0", "  assert(add(2, 3) == 5); -> #ifdef SLOW\nassert(add(2, 3) == 5);\n#endif", "T(two -> if (0) T(two"},
	[]string{"T(two == 2); -> T(two == 2);\nT(add(0, 0) == 0);", "void test_add(void);\n -> "}}

var shellEdits = edits{"tests/calc.sh", `set -e
test_add() {
  two=$(add 1 1)
  [ "$two" = 2 ]
}
test_add
`, []string{"set -e -> ", "= 2 ] -> = 2 ] || true", "= 2 ] -> = 2 ] || echo wrong", "two=$ -> return\ntwo=$", "}\ntest_add -> }", "two=$ -> set +e\ntwo=$"}, []string{"set -e -> set -eu"}}

var unknownEdits = edits{"test/words.js", "it('words', () => {\n  accepts({ valid: ['a', 'b'] });\n  refuses('1');\n});\n",
	[]string{", 'b' -> ", "refuses('1'); -> "}, []string{"'b' -> 'b', 'c'", "'words' -> 'letters'"}}

var dataEdits = edits{"testdata/sums.json", "[\n[1, 1, 2],\n[2, 3, 5]\n]\n", []string{",\n[2, 3, 5] -> "}, []string{"5] -> 5],\n[0, 0, 0]", "[1, 1, 2] -> [\n1,\n1,\n2\n]"}}

func TestNewImportIsNoTestData(t *testing.T) {
	t.Parallel()
	const before = "import (\n\"testing\"\n)\n"
	after := strings.Replace(before, "(", "(\n\"fmt\"", 1) + "func TestA(t *testing.T) { fmt.Print(F()) }\n"
	if got := edited("a_test.go", before, after).claim(); got != noAssertion {
		t.Errorf("got claim %d", got)
	}
}

func TestClaimsOfNewTests(t *testing.T) {
	t.Parallel()
	const goTest = "func TestA(t *testing.T) {\n%s\nif F() != 1 {\nt.Fatal(1)\n}\n}"
	for _, c := range []struct {
		name, text string
		want       claim
	}{
		{"a_test.go", strings.Replace(goTest, "%s", "t.Skip()", 1), noAssertion},
		{"a_test.go", strings.Replace(goTest, "%s", "if testing.Short() {\nt.Skip()\n}", 1), realClaim},
		{"test_a.py", "@pytest.mark.skip\ndef test_a():\n    assert f() == 1\n", noAssertion},
		{"test_a.py", "@pytest.mark.skipif(WINDOWS, reason='')\ndef test_a():\n    assert f() == 1\n", realClaim},
		{"a.test.js", "it.skip('a', () => { expect(f()).toBe(1) })", noAssertion},
		{"a.test.js", "it('a', { skip: windows }, () => { assert.equal(f(), 1) })", realClaim},
		{"tests/a.rs", "#[test]\n#[ignore]\nfn a() { assert_eq!(f(), 1); }", noAssertion},
		{"tests/a.rs", "#[test]\n#[should_panic]\nfn a() { f(); }", realClaim},
		{"ATest.java", "class ATest { @Test(expected = E.class) public void a() { f(); } }", realClaim},
		{"ATest.java", "class ATest { @Test public void a() { thrown.expect(E.class); f(); } }", realClaim},
		{"a.test.js", "require('node:test')('a', () => { require('assert').equal(require('../lib/a').f(5), 12); });", realClaim},
		{"a.test.js", "const eq = require('assert').equal;\nit('a', () => { f(); });", noAssertion},
		{"a.test.js", "it('a', () => request(app).get('/').expect(200))", realClaim},
		{"a_test.go", "func TestA(t *testing.T) {\ndefer func() {\nif r := recover(); r == nil {\nt.Error(1)\n}\n}()\nF()\n}", realClaim},
		{"ATest.java", "class ATest { @Test public void a() { Util.assertException(E.class, () -> f()); } }", realClaim},
		{"test_a.c", "void test_a(void) { mu_check(f() == 1); }", realClaim},
	} {
		if got := edited(c.name, "", c.text).claim(); got != c.want {
			t.Errorf("%q: got claim %d, want %d", c.text, got, c.want)
		}
	}
}
