package answer

import "pawl/pkg/task"

// Briefs holds the brief of each task that got one.
type Briefs map[task.ID]string

type briefList struct {
	Briefs []struct {
		Task  string `json:"task"`
		Brief string `json:"brief"`
	} `json:"briefs"`
}

var briefShape = shapeOf[briefList]("briefs")

// ParseBriefs reads the answer of the brief role. Some tasks may be left out, as their instructions serve, but not all.
func ParseBriefs(text string, asked []task.ID) (Briefs, error) {
	list, err := briefShape.find(text)
	if err != nil {
		return nil, err
	}
	var f faults
	briefs := Briefs{}
	for _, entry := range list.Briefs {
		id, ok := f.askedID(entry.Task, asked)
		if !ok {
			continue
		}
		f.prose("the brief for "+id.String(), &entry.Brief, true)
		if other, repeated := briefs[id]; repeated && other != entry.Brief {
			f.add("%s has two briefs; give it one", id)
		}
		briefs[id] = entry.Brief
	}
	if len(list.Briefs) == 0 {
		f.add("there are no briefs; give one for each of %v", asked)
	}
	if len(f) > 0 {
		return nil, f.err()
	}
	return briefs, nil
}
