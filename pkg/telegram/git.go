package telegram

import (
	"cmp"
	"slices"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/plain"
)

// gitWords reads "[REPO] [ACTION] [MESSAGE]". With one repo its name may be left out.
func gitWords(args string) (repo, action, message string) {
	isAction := func(word string) bool { return slices.Contains(app.GitActions, strings.ToLower(word)) }
	first, rest := firstWord(args)
	if action, message = firstWord(rest); isAction(first) && !isAction(action) || strings.EqualFold(first, "commit") {
		return "", strings.ToLower(first), rest
	}
	return strings.TrimSuffix(first, ":"), cmp.Or(strings.ToLower(action), "status"), message
}

func gitChanges(args string) bool {
	_, action, _ := gitWords(args)
	return action != "status"
}

func (r request) git() error {
	repo, action, message := gitWords(r.args)
	// Words after any other action could be meant as flags, or as another repo.
	if message != "" && action != "commit" || repo == "" && len(r.app.Config.Repos) > 1 {
		return r.misused()
	}
	panel, err := r.app.GitAction(r.ctx, repo, action, message, "")
	text := panel.Describe()
	for _, path := range panel.Uncommitted {
		text += "\n  " + plain.Line(path)
	}
	return r.reply(text, err)
}
