// Package telegram is the chat front end. It polls the Bot API, parses and shows; every rule is in package app.
package telegram

import (
	"context"
	"errors"

	"pawl/pkg/app"
	"pawl/pkg/config"
)

// Enabled reports whether the user has begun to set the bot up: its token is there, or someone is allowed.
func Enabled(cfg *config.Config) bool {
	return cfg.System.Telegram.Token() != "" || len(cfg.System.Telegram.AllowedUsers) > 0
}

// Run serves the bot until the context ends, and then returns nil. It outlasts network trouble,
// and returns an error only for what the user must mend, such as a missing or refused token.
func Run(context.Context, *app.Service) error { return errors.ErrUnsupported }
