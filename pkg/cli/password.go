package cli

import (
	"fmt"
	"io"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
	"golang.org/x/term"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"pawl/pkg/app"
)

func passwordCommand() *cli.Command {
	return &cli.Command{
		Name: "password", Usage: "set the web app's password",
		Description: example("It is read from the terminal, or from stdin when that is not one. Changing it signs every browser out.", "pawl password"),
		Action: withApp(0, 0, func(c *call) error {
			password, err := newPassword()
			if err == nil {
				err = c.app.SetPassword(c.ctx, password)
			}
			if err == nil {
				c.printf("The password is set, and every browser is signed out. `pawl serve` runs the web app.\n")
			}
			return err
		}),
	}
}

func newPassword() (string, error) {
	password, err := readHidden("New password: ")
	if err != nil || !term.IsTerminal(int(os.Stdin.Fd())) {
		return password, err
	}
	again, err := readHidden("Once more: ")
	if err == nil && again != password {
		err = app.Usagef("the two differ, so nothing was changed")
	}
	return password, err
}

// readHidden reads a password from the terminal, or from stdin when that is not one.
func readHidden(prompt string) (string, error) {
	stdin := int(os.Stdin.Fd())
	if !term.IsTerminal(stdin) {
		// PowerShell puts a byte order mark in front of what it pipes.
		text := transform.NewReader(os.Stdin, unicode.BOMOverride(transform.Nop))
		piped, err := io.ReadAll(io.LimitReader(text, 2*app.LongestPassword))
		return strings.TrimRight(string(piped), "\r\n"), err
	}
	// In raw mode Ctrl-C ends the read, and the terminal gets its echo back.
	state, err := term.MakeRaw(stdin)
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(stdin, state) }()
	typed, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{os.Stdin, os.Stderr}, "").ReadPassword(prompt)
	if err != nil {
		return "", fmt.Errorf("no password was typed: %w", err)
	}
	return typed, nil
}

func tokenCommand() *cli.Command {
	return &cli.Command{
		Name: "token", Usage: "manage the bearer tokens with which scripts call the API",
		Description: example("", "pawl token create laptop"),
		Commands: []*cli.Command{
			{
				Name: "create", Usage: "make a token, and print it once", ArgsUsage: "NAME", Description: example("", "pawl token create laptop"),
				Action: withApp(1, 1, func(c *call) error {
					token, err := c.app.CreateToken(c.ctx, c.args[0])
					if err == nil {
						c.printf("%s\n", token)
					}
					return err
				}),
			},
			{Name: "list", Usage: "list the tokens by name", Description: example("", "pawl token list"), Flags: []cli.Flag{jsonFlag()}, Action: withApp(0, 0, (*call).listTokens)},
			{
				Name: "revoke", Usage: "end a token", ArgsUsage: "NAME", Description: example("", "pawl token revoke laptop"),
				Action: withApp(1, 1, func(c *call) error {
					err := c.app.RevokeToken(c.ctx, c.args[0])
					if err == nil {
						c.printf("Revoked %s.\n", c.args[0])
					}
					return err
				}),
			},
		},
	}
}

func (c *call) listTokens() error {
	tokens, err := c.app.Tokens(c.ctx)
	if err != nil {
		return err
	}
	return show(c, tokens, func() {
		rows := [][]string{{"NAME", "CREATED"}}
		for _, token := range tokens {
			rows = append(rows, []string{token.Name, token.Created.Local().Format(time.DateTime)})
		}
		c.table(rows)
	})
}
