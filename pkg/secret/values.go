package secret

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"
)

const (
	shortestSecret = 6
	// From these lengths a word, a number or an unlabelled mix of letters and digits may be a secret.
	longWord   = 16
	longNumber = 12
	longMix    = 16

	secretWords = "KEY KEYS PASS PWD PW AUTH PAT DSN SALT PEPPER WEBHOOK COOKIE"
	secretParts = "TOKEN SECRET PASSWORD PASSWD PASSPHRASE CREDENTIAL APIKEY"
	// A name that ends in one of these says where or what, as TOKEN_FILE does.
	publicEndings = "FILE PATH DIR FOLDER HOME ROOT SOCK ENV NAME USER USERNAME EMAIL HOST HOSTNAME DOMAIN PORT URL URI " +
		"ENDPOINT REGION BUCKET MODEL VERSION IMAGE TAG TYPE MODE METHOD PROVIDER HEADER PREFIX ISSUER AUDIENCE " +
		"ALGORITHM TTL TIMEOUT EXPIRY DATE TZ"
)

// OwnTokens returns the secret values of Pawl's own environment.
func OwnTokens() []string {
	var values []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		values = append(values, secretsOf(name, value, false)...)
	}
	return values
}

// IsSecretName reports whether a variable's name says that it holds a secret.
func IsSecretName(name string) bool {
	name = strings.ToUpper(name)
	if name == "PWD" || isPublicName(name) && !strings.Contains(name, "WEBHOOK") {
		return false
	}
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return listed(secretWords, word) }) || saysSecret(name)
}

// saysSecret reports whether a name holds a word that leaves no doubt.
func saysSecret(name string) bool {
	name = strings.ToUpper(name)
	return slices.ContainsFunc(strings.Fields(secretParts), func(part string) bool { return strings.Contains(name, part) })
}

func isPublicName(name string) bool {
	words := nameWords(strings.ToUpper(name))
	return len(words) > 0 && listed(publicEndings, words[len(words)-1]) ||
		slices.Contains(words, "PUBLIC") || slices.Contains(words, "PUBLISHABLE")
}

func nameWords(name string) []string {
	return strings.FieldsFunc(name, func(char rune) bool { return !unicode.IsLetter(char) })
}

func listed(list, word string) bool { return strings.Contains(" "+list+" ", " "+word+" ") }

// secretsOf returns what is secret in one variable. With guess, a value may be secret by its looks alone.
func secretsOf(name, value string, guess bool) []string {
	value = strings.TrimSpace(value)
	if isPlain(value) || isPath(value) || strings.Contains(value, "${") {
		return nil
	}
	if match := passwordInURL().FindStringSubmatch(value); match != nil && !isPlain(match[1]) {
		return []string{value, match[1]}
	}
	var parts []string
	for _, match := range settingInValue().FindAllStringSubmatch(value, -1) {
		part := strings.Trim(match[2], ` "'`)
		if key := strings.ToUpper(match[1]); !isPlain(part) && (IsSecretName(key) || strings.HasSuffix(key, "KEY") && !isPublicName(key) || listed("SIG PWD", key)) {
			parts = append(parts, part)
		}
	}
	if IsSecretName(name) || guess && !strings.Contains(value, "://") && !isPublicName(name) && looksGenerated(value) {
		return append(parts, value)
	}
	return parts
}

var (
	// A password is often left unescaped, so it runs to the last @. A port and a path are none.
	passwordInURL = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`://[^:/@\s]*:(\d+|\d*[^\d/\s]\S*)@`) })
	// settingInValue matches the parts of a connection string, and the parameters of a URL.
	settingInValue = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`([A-Za-z][\w.-]*) ?=([^;&?]+)`) })
)

// isPlain reports whether hiding a value would hide ordinary text too: a short word, a number, an address.
func isPlain(value string) bool {
	if len(value) < shortestSecret {
		return true
	}
	if !strings.ContainsFunc(value, func(char rune) bool { return !unicode.IsLetter(char) }) {
		return len(value) < longWord && (value[1:] == strings.ToLower(value[1:]) || value == strings.ToUpper(value))
	}
	number := strings.TrimPrefix(value, "localhost:")
	return strings.Trim(number, "0123456789.:") == "" && (len(number) < longNumber || strings.Contains(number, "."))
}

func isPath(value string) bool {
	for _, start := range []string{"./", "../", "~/", `.\`} {
		if strings.HasPrefix(value, start) {
			return true
		}
	}
	// Base64 may start with a slash too, but has no dots.
	return value[0] == '/' && strings.Contains(value, ".") || value[1:3] == `:\`
}

func looksGenerated(value string) bool {
	return len(value) >= longMix && !strings.ContainsAny(value, " \t,") && strings.Count(value, ".") < 2 &&
		strings.ContainsFunc(value, unicode.IsDigit) && strings.ContainsFunc(value, unicode.IsLetter)
}
