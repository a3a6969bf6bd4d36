package sandbox

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"sync"

	"github.com/natefinch/atomic"
)

// settingsPaths mix what a build needs, such as a registry's address, with credentials.
const settingsPaths = `.npmrc .yarnrc .yarnrc.yml .bunfig.toml .config/pnpm/rc .pip/pip.conf .config/pip/pip.conf
	.config/uv/uv.toml .cargo/config .cargo/config.toml .m2/settings.xml .gradle/gradle.properties .nuget/NuGet/NuGet.Config
	.gitconfig .config/git/config`

var credentialText = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?ims)` +
		`<servers>.*?</servers>|<password>.*?</password>|<apikeys>.*?</apikeys>` +
		`|<packageSourceCredentials>.*?</packageSourceCredentials>` +
		`|^[^\n=<]*(?:_auth|token|password|smtppass|secret|api_?key|authIdent|extraheader)"?[ \t]*[=:][^\n]*$` +
		`|(https?://)[^\s/@"']+@`)
})

func scrub(settings []byte) []byte { return credentialText().ReplaceAll(settings, []byte("$1")) }

// scrubbedSettings hides each settings file that has credentials behind a copy without them.
func (u user) scrubbedSettings() []rule {
	var rules []rule
	for name := range strings.FieldsSeq(settingsPaths) {
		for _, path := range u.places(name) {
			text, err := os.ReadFile(path)
			if err != nil {
				continue
			}
			if clean := scrub(text); !bytes.Equal(clean, text) {
				rules = append(rules, rule{path: path, access: hidden, source: u.keepCopy(path, clean)})
			}
		}
	}
	return rules
}

// keepCopy stores text where no child can write. If it cannot, it returns "" and the file reads as empty.
func (u user) keepCopy(original string, text []byte) string {
	dir := u.place(".cache/pawl-settings")
	name := sha256.Sum256([]byte(original))
	path := filepath.Join(dir, fmt.Sprintf("%x", name[:8]))
	if kept, err := os.ReadFile(path); err == nil && bytes.Equal(kept, text) {
		return path
	}
	if os.MkdirAll(dir, 0o700) != nil || atomic.WriteFile(path, bytes.NewReader(text)) != nil {
		return ""
	}
	return path
}
