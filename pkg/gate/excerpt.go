package gate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"pawl/pkg/lang"
	"pawl/pkg/plain"
)

const (
	excerptBytes = 6000
	excerptTail  = 25 // lines, where runners sum up
)

var alarming = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`FAIL|ERROR|Error\b|Exception\b|\berror\b|\bpanic|Traceback|^\s*not ok|^E  |\.go:\d+:|[●✖✗✕]|\bfail(ed|ing|ure)`)
})

// excerpt keeps, of a long output, the first failures with the lines that follow them, and the end. Passes are left out.
func excerpt(output string) string {
	all := strings.Split(strings.TrimSpace(plain.Text(lang.Plain(output))), "\n")
	size := 0
	for i := range all {
		all[i] = plain.Clip(all[i], 400)
		size += len(all[i]) + 1
	}
	switch {
	case size == 1:
		return "(It printed nothing.)"
	case size <= excerptBytes:
		return strings.Join(all, "\n")
	}
	if news := slices.DeleteFunc(slices.Clone(all), lang.IsGoodNews); len(news) > 0 {
		all = news
	}
	keep, room := make([]bool, len(all)), excerptBytes
	take := func(i int) {
		if i >= 0 && i < len(all) && !keep[i] {
			room -= len(all[i]) + 1
			keep[i] = room >= 0
		}
	}
	for i := len(all) - 1; i >= len(all)-excerptTail && room > excerptBytes*2/3; i-- {
		take(i)
	}
	for i, line := range all {
		if room > 0 && alarming().MatchString(line) {
			for near := i - 1; near <= i+10; near++ {
				take(near)
			}
		}
	}
	var out []string
	for i, line := range all {
		if keep[i] {
			out = append(out, line)
		} else if i == 0 || keep[i-1] {
			out = append(out, "[...]")
		}
	}
	return strings.Join(out, "\n")
}
