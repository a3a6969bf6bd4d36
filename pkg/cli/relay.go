package cli

import (
	"context"
	"crypto/rand"
	"fmt"
	"os"

	"github.com/rs/zerolog"
	"github.com/urfave/cli/v3"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/relay"
	"pawl/pkg/relay/hub"
	"pawl/pkg/web"
)

const shortestRelayToken = 16

func relayCommand() *cli.Command {
	return &cli.Command{
		Name: "relay", Usage: "run the meeting point through which paired devices reach a PC",
		Description: example("Run it on a server; it needs no home, and stores nothing. It admits the PCs that hold the token in PAWL_RELAY_TOKEN, "+
			"and makes one up if that is not set. Browsers need https: give it a certificate, or put a proxy in front.", "pawl relay --listen 127.0.0.1:8788"),
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "listen", Usage: "the `HOST:PORT` to answer on", Value: "127.0.0.1:8788"},
			&cli.StringFlag{Name: "cert", Usage: "a PEM `FILE` with the certificate chain, for TLS"},
			&cli.StringFlag{Name: "key", Usage: "a PEM `FILE` with its private key"},
		},
		Action: runRelay,
	}
}

func runRelay(ctx context.Context, flags *cli.Command) error {
	settings := config.Defaults().Relay
	token, cert, scheme := settings.Token(), flags.String("cert"), "http"
	switch {
	case flags.NArg() > 0:
		return app.Usagef("usage: pawl relay --listen HOST:PORT; see `pawl relay --help`")
	case (cert == "") != (flags.String("key") == ""):
		return app.Usagef("--cert and --key go together")
	case token != "" && len(token) < shortestRelayToken:
		return app.Usagef("%s could be guessed; use %d random characters or more, such as %s", settings.TokenEnv, shortestRelayToken, rand.Text())
	case cert != "":
		scheme = "https"
	}
	listener, err := hub.Listen(flags.String("listen"), cert, flags.String("key"))
	if err != nil {
		return err
	}
	fmt.Printf("The relay is at %s://%s/\n", scheme, listener.Addr())
	if token == "" {
		token = rand.Text()
		fmt.Printf("Its token lasts until it stops. To keep it, set this here as well as on the PC:\n%s=%s\n", settings.TokenEnv, token)
	}
	log := zerolog.New(zerolog.SyncWriter(os.Stderr)).With().Timestamp().Logger()
	return web.ServeWith(ctx, hub.Handler(token, web.Relayed(), log), listener)
}

// throughRelay is the front end that dials the configured relay.
func (c *call) throughRelay(settings config.Relay) (frontEnd, error) {
	if settings.Token() == "" {
		return nil, app.Usagef("relay.url is set in %s, but %s is not; set it to the relay's token", c.home.SystemFile(), settings.TokenEnv)
	}
	c.printf("Paired devices reach this through %s/; `pawl pair` adds one.\n", settings.URL)
	return func(ctx context.Context, service *app.Service) error {
		return relay.Run(ctx, service, relay.Options{API: web.API(service), Notice: c.progress.Notice})
	}, nil
}
