package secret

import (
	"path"
	"slices"
	"strings"
)

const (
	sensitiveFiles = "id_rsa id_dsa id_ecdsa id_ed25519 id_ecdsa_sk id_ed25519_sk .netrc _netrc .git-credentials " +
		".pgpass .pypirc .htpasswd .vault-token .dockercfg secring.gpg kubeconfig terraform.tfstate.backup"
	// .pem is absent, as most such files are certificates; Scan finds a private key by its content.
	sensitiveExtensions = ".p12 .pfx .pkcs12 .p8 .jks .keystore .ppk .kdbx .keytab .tfstate"
	sensitivePaths      = ".aws/credentials .docker/config.json .kube/config .cargo/credentials.toml config/master.key"
	templateWords       = "example examples sample template tmpl tpl dist defaults schema"
	// A file such as .env.ts or .env.md is about the environment, and does not hold it.
	sourceExtensions = ".js .mjs .cjs .ts .go .py .rb .md"
)

// SensitiveName reports whether a slash-separated path names a file that holds credentials by convention.
func SensitiveName(file string) bool {
	file = strings.ToLower(file)
	name := path.Base(file)
	if isEnvFile(name) {
		return !isTemplate(name)
	}
	return slices.Contains(strings.Fields(sensitiveFiles), name) || listed(sensitiveExtensions, path.Ext(name)) ||
		slices.ContainsFunc(strings.Fields(sensitivePaths), func(end string) bool { return strings.HasSuffix("/"+file, "/"+end) })
}

// SuspectName reports whether a path names a file that holds credentials in some projects and is committed in others.
func SuspectName(file string) bool {
	name := path.Base(strings.ToLower(file))
	stem, extension := strings.TrimSuffix(name, path.Ext(name)), path.Ext(name)
	return listed(".envrc .npmrc", name) || listed(".pem .key", extension) ||
		listed("secret secrets credentials service-account", stem) && listed(".json .yaml .yml .toml .ini .txt", extension)
}

func isEnvFile(name string) bool {
	return strings.HasSuffix(name, ".env") || strings.HasPrefix(name, ".env.") && !listed(sourceExtensions, path.Ext(name))
}

func isTemplate(name string) bool {
	return slices.ContainsFunc(nameWords(name), func(word string) bool { return listed(templateWords, word) })
}
