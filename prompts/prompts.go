// Package prompts embeds the built-in prompt templates.
package prompts

import "embed"

// Files holds the templates. A file of the same name in a home's prompts folder takes the place of one.
//
//go:embed *.md
var Files embed.FS
