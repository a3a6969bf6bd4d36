package cli

import (
	"context"
	"fmt"
	"net"

	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/telegram"
	"pawl/pkg/web"
)

func serveCommand() *cli.Command {
	return &cli.Command{
		Name: "serve", Usage: "run the web app and the Telegram bot",
		Description: example("The web app runs once `pawl password` has set a password, and the bot and the link to a relay once they are configured. "+
			"By itself this starts no work and calls no agent.", "pawl serve"),
		Flags:  []cli.Flag{&cli.StringFlag{Name: "listen", Usage: "the web app's `HOST:PORT`", DefaultText: "web.listen in system.yaml"}},
		Action: action(0, 0, func(c *call) error { return app.Serve(c.ctx, c.home, c.progress, c.serve) }),
	}
}

// frontEnd runs until its context ends.
type frontEnd func(context.Context, *app.Service) error

func (c *call) serve(service *app.Service) error {
	a, err := service.App()
	if err != nil {
		return err
	}
	frontEnds, err := c.frontEnds(a)
	if err != nil {
		return err
	}
	if err := c.out.Flush(); err != nil {
		return err
	}
	ended := make(chan error)
	for _, run := range frontEnds {
		go func() { ended <- run(c.ctx, service) }()
	}
	// One that fails leaves the others running.
	for range frontEnds[1:] {
		if err := <-ended; err != nil {
			a.Log.Warn().Msg(err.Error())
		}
	}
	return <-ended
}

// frontEnds gathers those that are set up, and says so.
func (c *call) frontEnds(a *app.App) (list []frontEnd, err error) {
	hasPassword, err := a.HasPassword(c.ctx)
	if err != nil {
		return nil, err
	}
	if hasPassword {
		webApp, err := c.webApp(a.Config.System.Web.Listen)
		if err != nil {
			return nil, err
		}
		list = append(list, webApp)
	}
	if telegram.Enabled(a.Config) {
		c.printf("The Telegram bot is on.\n")
		list = append(list, telegram.Run)
	}
	if settings := a.Config.System.Relay; settings.URL != "" {
		relayed, err := c.throughRelay(settings)
		if err != nil {
			return nil, err
		}
		list = append(list, relayed)
	}
	if len(list) == 0 {
		return nil, app.Usagef("there is nothing to serve: run `pawl password` for the web app, or set up `telegram` or `relay` in %s", c.home.SystemFile())
	}
	if !hasPassword {
		c.printf("No port is open; for the web app on this machine, run `pawl password` and start this again.\n")
	}
	return list, nil
}

func failing(err error) frontEnd {
	return func(context.Context, *app.Service) error { return err }
}

// webApp leaves a port that is taken for the front end to fail on, so that the others go on.
func (c *call) webApp(address config.Address) (frontEnd, error) {
	if c.flags.IsSet("listen") {
		if err := address.UnmarshalText([]byte(c.flags.String("listen"))); err != nil {
			return nil, app.Usagef("--listen: %v", err)
		}
	}
	listener, err := net.Listen("tcp", string(address))
	if err != nil {
		return failing(fmt.Errorf("%w; pick another address with --listen, or web.listen in %s", err, c.home.SystemFile())), nil
	}
	if bound, ok := listener.Addr().(*net.TCPAddr); ok && !bound.IP.IsLoopback() {
		c.progress.Notice("the web app is open to the network over plain HTTP; unless that network encrypts, as Tailscale does, others on it can read the password")
	}
	c.printf("The web app is at http://%s/\n", listener.Addr())
	return func(ctx context.Context, service *app.Service) error { return web.Serve(ctx, service, listener) }, nil
}
