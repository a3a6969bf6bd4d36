package agent

import (
	"fmt"
	"strings"
)

// DenyList returns the commands that no agent should run, as the words that each starts with.
// It steers a well-meaning model; every CLI's matching has gaps, and the sandbox is the boundary.
func DenyList() []string {
	groups := []struct{ program, words string }{
		// History and remotes, and the options that would hide a subcommand. Status, diff, log and show stay.
		{"git", "-C -c am branch checkout cherry-pick clean clone commit config fetch filter-branch gc merge pull push " +
			"rebase remote reset revert stash submodule switch tag update-ref worktree"},
		// Publishing.
		{"npm", "publish unpublish login"},
		{"pnpm", "publish"},
		{"yarn", "publish"},
		{"cargo", "publish"},
		{"poetry", "publish"},
		{"uv", "publish"},
		{"gem", "push"},
		{"mvn", "deploy"},
		{"dotnet nuget", "push"},
		{"docker", "push login"},
		{"", "gh glab twine goreleaser kubectl helm terraform aws az gcloud"},
		// What feeds a pipe to a shell, and other machines.
		{"", "curl wget iwr irm iex Invoke-WebRequest Invoke-RestMethod Invoke-Expression ssh scp sftp nc"},
		// The system.
		{"", "sudo su doas runas shutdown reboot systemctl launchctl crontab schtasks reg setx mount mkfs diskpart dd " +
			"killall pkill taskkill apt apt-get dnf brew winget choco"},
	}
	var commands []string
	for _, group := range groups {
		for word := range strings.FieldsSeq(group.words) {
			commands = append(commands, strings.TrimSpace(group.program+" "+word))
		}
	}
	return commands
}

// DenyRules puts each command of the deny-list into a format with one %s.
func DenyRules(format string) []string {
	rules := DenyList()
	for i, command := range rules {
		rules[i] = fmt.Sprintf(format, command)
	}
	return rules
}
