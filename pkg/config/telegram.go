package config

import (
	"os"
	"strings"
)

// Telegram configures the bot that `pawl serve` runs.
type Telegram struct {
	TokenEnv string `yaml:"token_env" text:"variable"`
	// AllowedUsers are numeric ids, which Telegram keeps to 52 bits.
	AllowedUsers []int  `yaml:"allowed_users" min:"1" max:"4503599627370496"`
	APIURL       string `yaml:"api_url" text:"url"`
}

// Token is the bot's secret, or "" when its variable is not set.
func (t Telegram) Token() string { return strings.TrimSpace(os.Getenv(t.TokenEnv)) }
