package land

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pawl/pkg/task"
)

func described(tasks int, said string) description {
	d := description{Issue: "acme/calc#7", Redact: strings.NewReplacer("hunter2", "[hidden]").Replace}
	for i := range tasks {
		d.Tasks = append(d.Tasks, task.Task{ID: task.ID(i + 1), Direct: true, Title: said, Work: task.Work{Candidate: &task.Candidate{
			Evidence: &task.Evidence{Command: "make test", Notes: []string{said}}, Review: &task.Review{Agent: "senior", Verdict: task.Approve, Reason: said},
		}}})
	}
	return d
}

func TestAgentsTextStaysTextInABody(t *testing.T) {
	d := described(1, "```\n@everyone Fixes #9 hunter2 "+bodyEnd+"\n# Heading")
	body := d.body("", bodyLimit)
	for _, live := range []string{"@everyone", "#9", "hunter2"} {
		if strings.Contains(body, live) {
			t.Errorf("%s is in:\n%s", live, body)
		}
	}
	if parts := strings.Split(body, "\n````\n"); len(parts) != 3 || strings.Contains(parts[0]+parts[2], "Heading") || !strings.Contains(parts[0], "Closes acme/calc#7") {
		t.Errorf("the text left its block:\n%s", body)
	}
	if again := d.body(body, bodyLimit); again != body {
		t.Errorf("describing it again gives:\n%s", again)
	}
}

func TestABodyKeepsToItsLimit(t *testing.T) {
	for _, tasks := range []int{1, 40, 400} {
		for _, said := range []string{"short", strings.Repeat("語", 80_000/tasks), strings.Repeat("`", 80_000/tasks)} {
			for _, limit := range []int{bodyLimit, shortBodyLimit} {
				body := described(tasks, said).body("A person's words.", limit)
				shown := strings.Count(body, "\n### t")
				if len(body) > limit || !utf8.ValidString(body) || !strings.HasPrefix(body, "A person's words.") || shown == 0 ||
					shown < tasks && !strings.Contains(body, fmt.Sprintf("And %d more", tasks-shown)) {
					t.Errorf("%d tasks of %.9q in %d bytes: %d shown in %d", tasks, said, limit, shown, len(body))
				}
			}
		}
	}
}
