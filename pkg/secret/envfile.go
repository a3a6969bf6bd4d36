package secret

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/joho/godotenv"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const largestEnvFile = 1 << 20

// ReadEnvValues returns the secret-looking values of a repo's .env files, down to two folders deep, and of the
// files that are copied for its tests.
// A value that a template such as .env.example also has is a placeholder, and is left out.
func ReadEnvValues(repoDir string, copied ...string) []string {
	var values, placeholders []string
	for _, path := range settingsFiles(repoDir, copied) {
		if isEnvFile(strings.ToLower(filepath.Base(path))) {
			values = append(values, envSecrets(readSmall(path))...)
		} else {
			values = append(values, settingSecrets(readSmall(path))...)
		}
	}
	for _, path := range envFiles(repoDir, 0) {
		if isTemplate(strings.ToLower(filepath.Base(path))) {
			placeholders = append(placeholders, envSecrets(readSmall(path))...)
		} else {
			values = append(values, envSecrets(readSmall(path))...)
		}
	}
	slices.Sort(values)
	slices.Sort(placeholders)
	return slices.DeleteFunc(slices.Compact(values), func(value string) bool {
		_, found := slices.BinarySearch(placeholders, value)
		return found || namesProject(repoDir, value)
	})
}

// namesProject reports whether a value is the name of the repo or of one of its packages, as a password for development often is.
// Hiding it would garble every path and import.
func namesProject(repoDir, value string) bool {
	if strings.ContainsAny(value, `/\`) {
		return false
	}
	_, atTop := os.Lstat(filepath.Join(repoDir, value))
	_, inSource := os.Lstat(filepath.Join(repoDir, "src", value))
	dashed := strings.NewReplacer("_", "-")
	return atTop == nil || inSource == nil || strings.EqualFold(dashed.Replace(value), dashed.Replace(filepath.Base(repoDir)))
}

func envFiles(dir string, depth int) []string {
	if depth == 2 { // there may be thousands of these folders, so they are not listed
		return []string{filepath.Join(dir, ".env"), filepath.Join(dir, ".env.local"), filepath.Join(dir, ".env.example")}
	}
	var paths []string
	entries, _ := os.ReadDir(dir)
	for _, entry := range entries {
		switch name := entry.Name(); {
		case !entry.IsDir() && isEnvFile(strings.ToLower(name)):
			paths = append(paths, filepath.Join(dir, name))
		case entry.IsDir() && !listed(".git .venv venv node_modules vendor target", name):
			paths = append(paths, envFiles(filepath.Join(dir, name), depth+1)...)
		}
	}
	return paths
}

// settingsFiles lists the named files, and the settings at the top of the named folders, which may be as large as node_modules.
func settingsFiles(repoDir string, names []string) (paths []string) {
	for _, name := range names {
		path := filepath.Join(repoDir, name)
		paths = append(paths, path)
		entries, _ := os.ReadDir(path)
		for _, entry := range entries {
			if listed(".json .yaml .yml .toml .ini .conf .cfg .properties", filepath.Ext(entry.Name())) && !strings.Contains(entry.Name(), "lock") {
				paths = append(paths, filepath.Join(path, entry.Name()))
			}
		}
	}
	return paths
}

// settingPattern matches a name and its value in JSON, YAML, TOML and the like.
var settingPattern = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`([\w.-]+)["']?[ \t]*[:=][ \t]*(?:"([^"\n]*)"|'([^'\n]*)'|([^\s{\[,}]+))`)
})

// settingSecrets is stricter than envSecrets, since a sort_key or an auth mode is an ordinary setting.
func settingSecrets(text string) (values []string) {
	for line := range strings.Lines(text) {
		if start := strings.TrimSpace(line); strings.HasPrefix(start, "#") || strings.HasPrefix(start, "//") || strings.HasPrefix(start, ";") {
			continue
		}
		for _, setting := range settingPattern().FindAllStringSubmatch(line, -1) {
			name, value := setting[1], strings.Join(setting[2:], "")
			if !saysSecret(name) && !looksGenerated(value) {
				name = ""
			}
			values = append(values, secretsOf(name, value, false)...)
		}
	}
	return values
}

// readSmall returns "" for a folder, or a file that is too large to be settings.
func readSmall(path string) string {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestEnvFile {
		return ""
	}
	data, _ := os.ReadFile(path)
	text, _, _ := transform.Bytes(unicode.BOMOverride(unicode.UTF8.NewDecoder()), data)
	return string(text)
}

// envSecrets reads the text whole, for values that span lines, and line by line, for what follows a bad
// line or is assigned again.
func envSecrets(text string) []string {
	// The parser would expand the $WORD of pa$WORD.
	const dollar = "\uE000"
	text = strings.ReplaceAll(text, "$", dollar)
	var values []string
	for _, part := range append(strings.Split(text, "\n"), text) {
		variables, _ := godotenv.Unmarshal(part)
		for name, value := range variables {
			if name != "" {
				values = append(values, secretsOf(name, strings.ReplaceAll(value, dollar, "$"), true)...)
			}
		}
	}
	return values
}
