package answer

import (
	"fmt"
	"slices"
	"strings"
)

// stage is a milestone, as far as order is concerned.
type stage struct {
	title   string
	tasks   []Task
	follows bool // it starts once the stage before it is done
}

// checkStages checks every task, and fills in Index and After.
func (f *faults) checkStages(stages []stage) {
	count := 0
	for _, s := range stages {
		count += len(s.tasks)
	}
	if count > MaxTasks || len(stages) > MaxMilestones {
		f.add("the answer has more than %d tasks or %d milestones; send fewer, and leave later milestones without tasks", MaxTasks, MaxMilestones)
		return
	}
	byKey, index := map[string][]int{}, 0
	for _, s := range stages {
		for i := range s.tasks {
			t := &s.tasks[i]
			t.Index, index = index, index+1
			f.checkTask(t)
			if indexOfKey(s.tasks[:i], t.Key) >= 0 {
				f.add("two tasks have the key %.60q; give each task its own", t.Key)
			}
			byKey[t.Key] = append(byKey[t.Key], t.Index)
		}
	}
	for _, s := range stages {
		for i := range s.tasks {
			f.resolve(&s.tasks[i], s.tasks, byKey)
		}
	}
	if cycle := findCycle(stages, count); cycle != nil {
		f.add("there is a cycle, in which each waits for the next: %s; remove a dependency, or move a task to an earlier milestone",
			strings.Join(cycle, " -> "))
	}
}

func indexOfKey(tasks []Task, key string) int {
	return slices.IndexFunc(tasks, func(t Task) bool { return t.Key == key })
}

// resolve looks for each key in the task's own milestone first, since models number each milestone's tasks afresh.
func (f *faults) resolve(t *Task, siblings []Task, byKey map[string][]int) {
	if len(t.DependsOn) > MaxTasks {
		f.add("task %.60q has more than %d dependencies", t.Key, MaxTasks)
		return
	}
	for _, key := range t.DependsOn {
		key = strings.TrimSpace(key)
		matches := byKey[key]
		if i := indexOfKey(siblings, key); i >= 0 {
			matches = []int{siblings[i].Index}
		}
		switch {
		case len(matches) == 0:
			f.add("task %.60q depends on %.60q, which is not the key of a task in this answer; correct it or leave it out", t.Key, key)
		case len(matches) > 1:
			f.add("task %.60q depends on %.60q, which is the key of several tasks; give each task its own key", t.Key, key)
		case !slices.Contains(t.After, matches[0]):
			t.After = append(t.After, matches[0])
		}
	}
}

// findCycle searches a graph whose nodes are the tasks and then the stages, and names the nodes of one cycle.
func findCycle(stages []stage, tasks int) []string {
	names, waitsFor := make([]string, tasks+len(stages)), make([][]int, tasks+len(stages))
	for i, s := range stages {
		node := tasks + i
		var previous []int
		if s.follows {
			previous = []int{node - 1}
		}
		names[node], waitsFor[node] = fmt.Sprintf("the earlier milestone %.60q", s.title), previous
		for _, t := range s.tasks {
			names[t.Index], waitsFor[t.Index] = fmt.Sprintf("%.60q", t.Key), slices.Concat(t.After, previous)
			waitsFor[node] = append(waitsFor[node], t.Index)
		}
	}
	cleared := make([]bool, len(names))
	var visit func(trail []int, node int) []string
	visit = func(trail []int, node int) (cycle []string) {
		if cleared[node] {
			return nil
		}
		if start := slices.Index(trail, node); start >= 0 {
			for _, member := range trail[start:] {
				cycle = append(cycle, names[member])
			}
			return append(cycle, names[node])
		}
		for _, next := range waitsFor[node] {
			if cycle = visit(append(trail, node), next); cycle != nil {
				return cycle
			}
		}
		cleared[node] = true
		return nil
	}
	for node := range tasks {
		if cycle := visit(nil, node); cycle != nil {
			return cycle
		}
	}
	return nil
}
