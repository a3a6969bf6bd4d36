package cli

import (
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/urfave/cli/v3"
	"rsc.io/qr"

	"pawl/pkg/app"
	"pawl/pkg/relay/hub"
)

// quietZone is the blank margin, in modules, that a QR code needs.
const quietZone = 4

func pairCommand() *cli.Command {
	return &cli.Command{
		Name: "pair", Usage: "let a phone or a browser in through the relay",
		Description: example("Shows a QR code and a link that pair one device. A new link ends the one before.", "pawl pair"),
		Flags:       []cli.Flag{jsonFlag()}, Action: withApp(0, 0, (*call).invite),
		Commands: []*cli.Command{
			{Name: "list", Usage: "list the paired devices", Description: example("", "pawl pair list"), Flags: []cli.Flag{jsonFlag()}, Action: withApp(0, 0, (*call).listDevices)},
			{
				Name: "revoke", Usage: "shut a device out, at once", ArgsUsage: "ID|NAME", Description: example("", "pawl pair revoke 2"),
				Action: withApp(1, 1, func(c *call) error {
					device, err := c.app.RevokeDevice(c.ctx, c.args[0])
					if err == nil {
						c.printf("Revoked device %d, %s.\n", device.ID, device.Name)
					}
					return err
				}),
			},
		},
	}
}

func (c *call) invite() error {
	invitation, err := c.app.Invite(c.ctx)
	if err != nil {
		return err
	}
	code, err := qr.Encode(invitation.Link, qr.L)
	if err != nil {
		return err
	}
	return show(c, invitation, func() {
		_, _ = c.out.WriteString(drawCode(code, styled(os.Stdout)))
		c.printf("%s\n\nWith `pawl serve` running, scan the code or open the link. The page should show the id %.12s.\n", invitation.Link, hub.Room(invitation.Key))
		c.printf("It pairs one device, in the next %.0f minutes. Whoever uses it can do all that the web app can.\n", app.InvitationLife.Minutes())
	})
}

// drawCode puts two rows in each line, with blocks for what is light. Colours keep that right on a light terminal.
func drawCode(code *qr.Code, coloured bool) string {
	var drawing strings.Builder
	for y := -quietZone; y < code.Size+quietZone; y += 2 {
		var line []rune
		for x := -quietZone; x < code.Size+quietZone; x++ {
			line = append(line, map[[2]bool]rune{{false, false}: '█', {false, true}: '▀', {true, false}: '▄', {true, true}: ' '}[[2]bool{code.Black(x, y), code.Black(x, y+1)}])
		}
		if coloured {
			fmt.Fprintf(&drawing, "\x1b[38;5;231;48;5;16m%s\x1b[0m\n", string(line))
		} else {
			fmt.Fprintln(&drawing, string(line))
		}
	}
	return drawing.String()
}

func (c *call) listDevices() error {
	devices, err := c.app.Ledger.Devices(c.ctx)
	if err != nil {
		return err
	}
	return show(c, devices, func() {
		rows := [][]string{{"ID", "NAME", "PAIRED", "LAST CONNECTED"}}
		for _, device := range devices {
			rows = append(rows, []string{fmt.Sprint(device.ID), device.Name, device.Paired.Local().Format(time.DateTime), device.Seen.Local().Format(time.DateTime)})
		}
		c.table(rows)
	})
}
