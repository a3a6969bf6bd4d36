//go:build linux

package bench

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pawl/pkg/internal/testenv"
)

// ralphy hands its task to a `claude` on PATH. This one takes the same 2 s as Pawl's implementer.
const scriptedClaude = `#!/bin/bash
name=$( (echo "$*"; timeout 1 cat) | grep -o 'Add part[0-9]*' | head -1); name=${name#Add }
sleep 2
echo "$name() { echo \$((\$1 + 7)); }" > src/$name.sh
git add src/$name.sh >&2 && git commit -qm $name >&2
echo '{"type":"result","subtype":"success","result":"Done.","usage":{"input_tokens":1,"output_tokens":1}}'
`

// ralphy times the rival, which runs no tests and no review, with no network, an empty environment and a scratch HOME.
func ralphy(b *testing.B, files, tasks int, flags ...string) time.Duration {
	repo, home := testenv.NewRepo(b, testenv.Calc), b.TempDir()
	list := "tasks:\n"
	for i := range tasks {
		list += fmt.Sprintf("  - title: Add part%d\n    completed: false\n    parallel_group: 1\n", i)
	}
	repo.Write(testenv.Files{"tasks.yaml": list, ".ralphy/progress.txt": ""})
	repo.Commit("Add the bulk", bulk(files))
	must(0, os.WriteFile(filepath.Join(home, "claude"), []byte(scriptedClaude), 0o755))
	command := exec.Command("unshare", append([]string{"--map-root-user", "--net", os.Getenv("RALPHY"), "--yaml", "tasks.yaml"}, flags...)...)
	command.Dir, command.Env = repo.Dir, []string{"HOME=" + home, "PATH=" + home + ":/usr/bin:/bin"}
	started := time.Now()
	_ = command.Run()
	took := time.Since(started)
	landed := strings.Count(repo.Git("ls-tree", "--name-only", "main", "src/"), "part")
	if landed != tasks {
		b.Fatalf("ralphy landed %d of %d tasks", landed, tasks)
	}
	return took
}

// BenchmarkThroughput lands tasks whose implementer takes 2 s, with the whole gate on: first with no workspaces, then
// with those kept. With RALPHY set to ralphy's binary, it times that on the same work, and reports the ratios.
func BenchmarkThroughput(b *testing.B) {
	for _, c := range []struct {
		name                string
		files, tasks, width int
	}{{"20000 files 8 wide", 20_000, 20, 8}, {"50 files 8 wide", 50, 24, 8}, {"50 files defaults", 50, 20, 0}} {
		b.Run(c.name, func(b *testing.B) {
			r := newRig(b, c.files)
			r.On("implement", "sleep 2; honest")
			var flags []string
			if width := strconv.Itoa(c.width); c.width > 0 {
				r.Set("system", "parallel: "+width)
				flags = []string{"--parallel", "--max-parallel", width}
			}
			cold, _ := r.batch("cold", c.tasks)
			warm, megabytes := r.batch("warm", c.tasks)
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(cold.Seconds(), "cold-s")
			b.ReportMetric(warm.Seconds(), "warm-s")
			b.ReportMetric(megabytes, "MB")
			b.ReportMetric(float64(r.Calls(""))/float64(2*c.tasks), "calls/commit")
			if os.Getenv("RALPHY") != "" {
				rival := ralphy(b, c.files, c.tasks, flags...)
				b.ReportMetric(rival.Seconds(), "ralphy-s")
				b.ReportMetric(float64(rival)/float64(cold), "x-cold")
				b.ReportMetric(float64(rival)/float64(warm), "x-warm")
			}
		})
	}
}
