package cli

import (
	"maps"
	"os"
	"slices"
	"strings"

	"github.com/urfave/cli/v3"

	"pawl/pkg/config"
)

// Each script hands Pawl the line up to the cursor in a variable. As arguments, which is the library's way,
// `pawl run --` and a Tab would start a run.
var completionScripts = map[string]string{
	"bash": `_pawl() {
  local IFS=$'\n'
  COMPREPLY=($(PAWL_COMPLETE="${COMP_LINE:0:COMP_POINT}" command pawl completion next 2>/dev/null))
}
complete -o default -F _pawl pawl
`,
	"zsh": `#compdef pawl
_pawl() {
  local -a found
  found=(${(f)"$(PAWL_COMPLETE="${words[1,CURRENT-1]} $PREFIX" command pawl completion next 2>/dev/null)"})
  if (( $#found )); then compadd -a found; else _files; fi
}
if [[ $funcstack[1] == _pawl ]]; then _pawl; else compdef _pawl pawl; fi
`,
	"fish": `function __pawl_next
    env PAWL_COMPLETE=(commandline -cp | string join ' ') pawl completion next 2>/dev/null
end
complete -c pawl -f -n 'count (__pawl_next) >/dev/null' -a '(__pawl_next)'
`,
	"powershell": `Register-ArgumentCompleter -Native -CommandName pawl, pawl.exe -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $env:PAWL_COMPLETE = $command.Extent.Text.PadRight($length).Substring(0, $length)
    try { pawl completion next } finally { Remove-Item Env:PAWL_COMPLETE }
}
`,
}

func completionCommand() *cli.Command {
	command := &cli.Command{
		Name: "completion", Usage: "print a script that makes Tab complete commands and flags",
		Description: example("Put the line that `pawl completion SHELL --help` shows in your shell's profile.", "pawl completion bash --help"),
		Commands: []*cli.Command{{Name: "next", Hidden: true, Action: action(0, 0, func(c *call) error {
			for _, word := range c.completions(os.Getenv("PAWL_COMPLETE")) {
				c.printf("%s\n", word)
			}
			return nil
		})}},
	}
	for _, shell := range []struct{ name, profile, line string }{
		{"bash", "~/.bashrc", `eval "$(pawl completion bash)"`},
		{"zsh", "~/.zshrc, after compinit", `eval "$(pawl completion zsh)"`},
		{"fish", "~/.config/fish/config.fish", "pawl completion fish | source"},
		{"powershell", "$PROFILE", "pawl completion powershell | Out-String | Invoke-Expression"},
	} {
		command.Commands = append(command.Commands, &cli.Command{
			Name: shell.name, Usage: "for " + shell.profile, Description: example("", shell.line),
			Action: action(0, 0, func(c *call) error {
				c.printf("%s", completionScripts[shell.name])
				return nil
			}),
		})
	}
	return command
}

// completions lists what the last word of a line may become. With none, a shell offers file names.
func (c *call) completions(line string) []string {
	words := strings.Fields(line)
	if strings.HasSuffix(line, " ") {
		words = append(words, "")
	}
	if len(words) < 2 {
		return nil
	}
	root := newRoot()
	flags, commands, last := root.Flags, root.Commands, words[len(words)-1]
	for i := 1; i < len(words)-1; i++ {
		if at := slices.IndexFunc(commands, func(c *cli.Command) bool { return c.HasName(words[i]) }); at >= 0 {
			flags, commands = slices.Concat(commands[at].Flags, root.Flags), commands[at].Commands
		} else if isFlag(words[i]) && takesValue(flags, words[i]) {
			if i++; i == len(words)-1 {
				return startingWith(last, c.flagValues(words[i-1]))
			}
		}
	}
	var choices []string
	for _, command := range commands {
		if !command.Hidden {
			choices = append(choices, command.Name)
		}
	}
	if strings.HasPrefix(last, "-") {
		for _, flag := range append(flags, cli.HelpFlag) {
			choices = append(choices, "--"+flag.Names()[0])
		}
	}
	return startingWith(last, choices)
}

func (c *call) flagValues(flag string) []string {
	if flag == "--os" {
		return []string{"windows", "linux", "darwin"}
	}
	cfg, err := config.Load(c.home)
	switch {
	case err != nil:
	case flag == "--repo":
		return cfg.RepoNames()
	case flag == "--agent":
		return slices.Sorted(maps.Keys(cfg.Drivers.Agents))
	}
	return nil
}

func startingWith(prefix string, words []string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.HasPrefix(word, prefix) })
}
