package answer

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"pawl/pkg/task"
)

// Plan is the answer to one idea.
type Plan struct {
	Repo  string `json:"repo,omitempty"` // as the model wrote it; the caller checks it against the allowlist
	Epics []Epic `json:"epics"`
}

// Epic is a series of milestones, which run in order.
type Epic struct {
	Title      string      `json:"title"`
	Milestones []Milestone `json:"milestones"`
}

// Milestone is a group of tasks. One with none is decomposed later.
type Milestone struct {
	Title  string `json:"title"`
	Detail string `json:"detail,omitempty"`
	Tasks  []Task `json:"tasks,omitempty"`
}

// Decompose is the answer for one milestone. It may have no tasks.
type Decompose struct {
	Tasks []Task `json:"tasks"`
}

// Task is one planned commit.
type Task struct {
	Key         string    `json:"key"`
	Title       string    `json:"title"`
	Kind        task.Kind `json:"kind"`
	Instruction string    `json:"instruction"`
	Files       []string  `json:"files,omitempty"`
	EstLines    int       `json:"est_lines,omitempty"`
	DependsOn   []string  `json:"depends_on,omitempty"`

	// Index is the task's place among all the tasks of the answer, from 0, in the order written.
	Index int `json:"-"`
	// After is DependsOn resolved: the Index of each task that this one waits for. It may point forward.
	After []int `json:"-"`
}

// Spec is the task as the ledger keeps it.
func (t Task) Spec() task.Spec {
	return task.Spec{Title: t.Title, Kind: t.Kind, Instruction: t.Instruction, Files: t.Files, EstLines: t.EstLines}
}

var (
	planShape      = shapeOf[Plan]("epics")
	decomposeShape = shapeOf[Decompose]("tasks")
)

// ParsePlan reads the answer of the plan role.
func ParsePlan(text string) (Plan, error) {
	plan, err := planShape.find(text)
	if err != nil {
		return Plan{}, err
	}
	plan.Repo = strings.TrimSpace(plan.Repo)
	var (
		f      faults
		stages []stage
	)
	if len(plan.Epics) == 0 {
		f.add("the plan is empty; give at least one epic with one milestone")
	}
	for e := range plan.Epics {
		epic := &plan.Epics[e]
		f.line(fmt.Sprintf("the title of epic %d", e+1), &epic.Title)
		if len(epic.Milestones) == 0 {
			f.add("epic %.60q has no milestones; give it one or leave it out", epic.Title)
		}
		for m := range epic.Milestones {
			milestone, name := &epic.Milestones[m], fmt.Sprintf("milestone %d of epic %d", m+1, e+1)
			f.line("the title of "+name, &milestone.Title)
			f.prose("the detail of "+name, &milestone.Detail, false)
			stages = append(stages, stage{title: milestone.Title, tasks: milestone.Tasks, follows: m > 0})
		}
	}
	if f.checkStages(stages); len(f) > 0 {
		return Plan{}, f.err()
	}
	return plan, nil
}

// ParseDecompose reads the answer of the decompose role. Its tasks can depend only on each other.
func ParseDecompose(text string) (Decompose, error) {
	answer, err := decomposeShape.find(text)
	if err != nil {
		return Decompose{}, err
	}
	var f faults
	if f.checkStages([]stage{{tasks: answer.Tasks}}); len(f) > 0 {
		return Decompose{}, f.err()
	}
	return answer, nil
}

func (f *faults) checkTask(t *Task) {
	f.line(fmt.Sprintf("the key of task %d", t.Index+1), &t.Key)
	name := fmt.Sprintf("task %.60q", t.Key)
	f.line("the title of "+name, &t.Title)
	f.prose("the instruction of "+name, &t.Instruction, true)
	if t.Kind = task.Kind(fold(string(t.Kind))); !t.Kind.Valid() {
		f.add("%s has the kind %.40q; use one of %v", name, t.Kind, task.Kinds)
	}
	if t.EstLines < 0 {
		f.add("%s has a negative est_lines", name)
	}
	if len(t.Files) > MaxFiles {
		f.add("%s names more than %d files; split it", name, MaxFiles)
		return
	}
	var files []string
	for _, written := range t.Files {
		file := path.Clean(strings.ReplaceAll(strings.TrimSpace(written), `\`, "/"))
		if !isInRepo(file) {
			f.add("%s names the file %.100q; give a path from the repo's root that stays inside it", name, written)
		} else if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	t.Files = files
}

func isInRepo(file string) bool {
	first, _, _ := strings.Cut(file, "/")
	return !slices.Contains([]string{"", ".", "..", "~", ".git"}, strings.ToLower(first)) &&
		!strings.Contains(first, ":") && !strings.ContainsFunc(file, breaksLine) && len(file) <= 1024
}

func fold(word string) string { return strings.ToLower(strings.TrimSpace(word)) }
