package plain

import "testing"

func TestShapes(t *testing.T) {
	for _, c := range []struct{ got, want string }{
		{Text("a\x1b]0;title\x07\r\u009b\u202eb\n\tc"), "a]0;titleb\n\tc"},
		{Visible("echo \x01# ;\n"), "echo ‹U+0001›# ;\n"},
		{Line(" two\r\nlines\t"), "two lines"},
		{FirstLine("\n\nfirst\r\nsecond"), "first"},
		{Clip("café au lait", 5), "café…"},
		{Clip("café", 4), "café"},
		{Wrap("one two three extraordinary", 7), "one two\nthree\nextraordinary"},
		{Indent("a\nb\n", "> "), "> a\n> b"},
		{Fence("a\n````\nb\n"), "`````\na\n````\nb\n`````"},
		{Count(1, "task") + ", " + Count(0, "task"), "1 task, 0 tasks"},
	} {
		if c.got != c.want {
			t.Errorf("got %q, want %q", c.got, c.want)
		}
	}
}
