package sandbox

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// credentialPaths are relative to the user's home. An agent's own login comes back through its Policy.
const credentialPaths = `
	.ssh .gnupg .password-store .pki .netrc .authinfo .pgpass .my.cnf .vault-token .Xauthority .env
	.local/share/keyrings .local/share/kwalletd .config/op .config/1Password .config/sops .config/age
	.bash_history .zsh_history .python_history .psql_history .mysql_history .local/share/fish

	.aws .azure .kube .oci .boto .s3cfg .terraform.d .terraformrc .pulumi/credentials.json .fly/config.yml
	.config/gcloud .config/doctl .config/hcloud .config/rclone .config/heroku .config/netlify .config/.wrangler
	.docker .config/containers .cache/huggingface/token

	.git-credentials .git-credential-cache .cache/git/credential .config/git/credentials .config/gh .config/hub
	.config/glab-cli .pypirc .cargo/credentials .cargo/credentials.toml .gem/credentials
	.config/pypoetry/auth.toml .config/composer/auth.json .m2/settings-security.xml

	.mozilla .thunderbird .config/mozilla .config/google-chrome .config/chromium .config/BraveSoftware
	.config/microsoft-edge .config/vivaldi .config/opera .var/app snap/firefox snap/chromium
	.config/Code .config/Cursor .config/Slack .config/discord .config/Signal

	.claude .claude.json .codex .gemini .copilot .cursor .qwen .aider.conf.yml .config/github-copilot
	.config/opencode .local/share/opencode

	Library/Cookies Library/Safari Library/Mail Library/Messages`

// macProfiles are under ~/Library/Application Support.
const macProfiles = "Google Firefox BraveSoftware Chromium Arc Code Cursor Slack"

// credentialVariables move a credential store out of its usual place.
const credentialVariables = `GNUPGHOME GH_CONFIG_DIR DOCKER_CONFIG KUBECONFIG CLOUDSDK_CONFIG AZURE_CONFIG_DIR
	AWS_SHARED_CREDENTIALS_FILE GOOGLE_APPLICATION_CREDENTIALS SSH_AUTH_SOCK CLAUDE_CONFIG_DIR CODEX_HOME COPILOT_HOME`

// user is what the sandbox needs to know of the account that runs Pawl.
type user struct {
	home        string
	credentials []rule
	// reused lists the user's own caches and settings that children are pointed at.
	reused []string
	golang goSettings
}

func readUser() user {
	home, _ := os.UserHomeDir()
	u := user{home: cmp.Or(home, "/")}
	for name := range strings.FieldsSeq(credentialPaths) {
		u.credentials = append(u.credentials, rulesFor(hidden, u.places(name)...)...)
	}
	for name := range strings.FieldsSeq(macProfiles) {
		u.credentials = append(u.credentials, rulesFor(hidden, filepath.Join(u.home, "Library/Application Support", name))...)
	}
	for name := range strings.FieldsSeq(credentialVariables) {
		u.credentials = append(u.credentials, rulesFor(hidden, absolute(filepath.SplitList(os.Getenv(name)))...)...)
	}
	u.credentials = append(u.credentials, u.scrubbedSettings()...)
	u.golang = readGoSettings(u.home)
	u.reused = []string{u.golang.downloads, u.place(".cargo")}
	return u
}

// places returns where a path of the home is by default and, last, where a variable has moved it.
func (u user) places(name string) []string {
	paths := []string{filepath.Join(u.home, name)}
	for folder, variable := range map[string]string{
		".config": "XDG_CONFIG_HOME", ".local/share": "XDG_DATA_HOME", ".cache": "XDG_CACHE_HOME",
		".cargo": "CARGO_HOME", ".gradle": "GRADLE_USER_HOME", ".npmrc": "NPM_CONFIG_USERCONFIG",
	} {
		if rest, ok := strings.CutPrefix(name+"/", folder+"/"); ok && filepath.IsAbs(os.Getenv(variable)) {
			paths = append(paths, filepath.Join(os.Getenv(variable), rest))
		}
	}
	return slices.Compact(paths)
}

func (u user) place(name string) string {
	paths := u.places(name)
	return paths[len(paths)-1]
}
