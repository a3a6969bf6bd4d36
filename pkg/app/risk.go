package app

import (
	"regexp"
	"sync"
)

type risk struct {
	name    string
	pattern *regexp.Regexp
}

// risks are about acts, so that "add a password field" or "delete the unused helper" pass.
var risks = sync.OnceValue(func() []risk {
	named := func(name, pattern string) risk { return risk{name, regexp.MustCompile(`(?i)` + pattern)} }
	const near = `\b[^.\n]{0,40}\b`
	return []risk{
		named("bulk deletion", `\brm\s+-\w*[rf]|\b(delete|remove|erase|purge|destroy)\s+(all|every|everything|the\s+(whole|entire))\b|\bwipe\b|\b(drop|truncate)`+near+`(tables?|databases?|schemas?)\b|\b(bulk|mass)[ -]delet|\bforce[ -]push`),
		named("deployment", `\b(re)?deploy(s|ing|ment)?\b|\b(push|ship|release|roll\s*out|publish)`+near+`(prod|production|live|npm|pypi|registry)\b|\b(terraform|kubectl)\s+(apply|destroy|delete)\b`),
		named("credentials", `\bcredentials?\b|\b(rotate|revoke|print|dump|reveal|commit|upload|send|reset|hard-?code)`+near+`(secrets?|passwords?|(api|ssh|private|access|signing)[ _-](keys?|tokens?))\b|\bid_rsa\b`),
		named("a migration", `\bmigrations?\b|\bmigrate`+near+`(database|db|schema|data|tables?)\b|\balter\s+table\b`),
	}
})

// riskOf names the risky thing that a direct task's text asks for, or returns "".
func riskOf(text string) string {
	for _, r := range risks() {
		if r.pattern.MatchString(text) {
			return r.name
		}
	}
	return ""
}
