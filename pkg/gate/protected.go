package gate

import (
	"context"
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"pawl/pkg/task"
)

// Names that are protected at any depth, since git and the agent CLIs read them in every folder.
const protectedAnywhere = ".git .gitignore .gitattributes .gitmodules .lfsconfig .gitconfig .githooks .git-hooks .husky " +
	".pre-commit-config.yaml .gitleaks.toml .gitleaksignore " +
	"agents.md agents.override.md claude.md claude.local.md gemini.md qwen.md opencode.json opencode.jsonc .mcp.json " +
	".claude .opencode .gemini .codex .cursor .agent .agents .qwen .kiro .roo .windsurf .continue .pawl " +
	".cursorrules .windsurfrules .clinerules .aider.conf.yml .geminiignore .cursorignore"

// Names that take effect only at the top of a repo.
const protectedAtTop = ".github .gitlab .gitea .forgejo .circleci .buildkite .woodpecker .azure-pipelines .teamcity .semaphore .ci .hooks .lefthook " +
	".gitlab-ci.yml .travis.yml .drone.yml .cirrus.yml .woodpecker.yml .woodpecker.yaml .appveyor.yml appveyor.yml azure-pipelines.yml " +
	"azure-pipelines.yaml bitbucket-pipelines.yml cloudbuild.yaml jenkinsfile lefthook.yml .lefthook.yml codeowners"

type protectedPaths struct{}

func (protectedPaths) inspect(ctx context.Context, r *review) error {
	for _, f := range r.files {
		if r.Protected(f.Path) {
			r.find(task.Finding{Code: task.ProtectedPath, File: f.Path, Restore: []string{f.Path},
				Detail: "This path is protected: it steers git, CI or an agent, or gate.protected names it.", Mend: "Do the task without changing it."})
		}
	}
	filtered, err := r.Repo.Filtered(ctx, r.Base, paths(r.files))
	for _, name := range filtered {
		r.find(task.Finding{Code: task.ProtectedPath, File: name, Restore: []string{name}, Final: true,
			Detail: "A git filter, such as git-crypt, applies to this path. Pawl runs no filters, so it would be committed in the clear.",
			Mend:   "Do the task without changing it."})
	}
	return err
}

// Protected reports whether a change may not touch the path, in any letter case.
func (g *Gate) Protected(name string) bool {
	name = strings.ToLower(name)
	for i, part := range strings.Split(name, "/") {
		part = strings.TrimRight(part, ". ") // Windows ignores these endings
		if listed(protectedAnywhere, part) || i == 0 && listed(protectedAtTop, part) {
			return true
		}
	}
	return slices.ContainsFunc(g.Rules.Protected, func(glob string) bool { return globCovers(strings.ToLower(glob), name) })
}

// globCovers reads a glob as .gitignore would: it covers what is below a folder, and one with no slash matches at any depth.
func globCovers(glob, name string) bool {
	glob = strings.TrimSuffix(glob, "/")
	if !strings.Contains(glob, "/") {
		glob = "**/" + glob
	}
	glob = strings.TrimPrefix(path.Clean(glob), "/")
	return doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name)
}

// listed reports whether a word is in a list that is separated by spaces.
func listed(words, word string) bool {
	return !strings.Contains(word, " ") && strings.Contains(" "+words+" ", " "+word+" ")
}
