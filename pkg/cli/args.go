package cli

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/urfave/cli/v3"
)

// flagsFirst puts a command's arguments last, behind a "--". The library would otherwise take a text such as
// "--dry should print more" for a flag.
func flagsFirst(root *cli.Command, args []string) []string {
	ordered := []string{args[0]}
	var flags, arguments []string
	known, choices := root.Flags, root.Commands
	for rest := args[1:]; len(rest) > 0; rest = rest[1:] {
		word := rest[0]
		chosen := slices.IndexFunc(choices, func(c *cli.Command) bool { return c.HasName(word) })
		switch {
		case word == "--":
			arguments, rest = append(arguments, rest[1:]...), rest[:1]
		case isFlag(word) && takesValue(known, word) && len(rest) == 1:
			// Left last, so that the library says that its value is missing.
			return slices.Concat(ordered, flags, rest)
		case isFlag(word) && takesValue(known, word):
			flags, rest = append(flags, word, rest[1]), rest[1:]
		case isFlag(word):
			flags = append(flags, word)
		case chosen >= 0 && arguments == nil:
			ordered, known, choices = append(ordered, word), slices.Concat(choices[chosen].Flags, root.Flags), choices[chosen].Commands
		default:
			arguments = append(arguments, word)
		}
	}
	if arguments != nil {
		flags = append(flags, "--")
	}
	return slices.Concat(ordered, flags, arguments)
}

// isFlag tells a flag from text that starts with a dash, such as a list item, -1 or an arrow.
func isFlag(word string) bool {
	name, _, _ := strings.Cut(word, "=")
	first, _ := utf8.DecodeRuneInString(strings.TrimPrefix(strings.TrimPrefix(name, "-"), "-"))
	return strings.HasPrefix(name, "-") && unicode.IsLetter(first) && !strings.ContainsFunc(name, unicode.IsSpace)
}

func takesValue(flags []cli.Flag, word string) bool {
	return slices.ContainsFunc(flags, func(flag cli.Flag) bool {
		documented, ok := flag.(cli.DocGenerationFlag)
		return ok && documented.TakesValue() && slices.Contains(flag.Names(), strings.TrimLeft(word, "-"))
	})
}
