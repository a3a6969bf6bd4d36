package secret

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"pawl/pkg/internal/testenv"
)

const envText = `# settings
DEBUG=true
HOST=localhost
PORT=5432
NODE_ENV=development
MODEL=small-model-20250101
AUTH_URL=https://auth.example.invalid/v2
KEY_FILE=./certs/dev-2025.key
POSTGRES_PASSWORD=postgres
LOCAL_DB=postgres://postgres:postgres@localhost:5432/app1
export DB_PASSWORD="` + password + `" # quoted
this line is bad
ADMIN_PASS=pa$WORD-77
ADMIN_PASS='second-value-8'
UNLABELLED=` + random + `
DATABASE_URL=postgres://app:s3cr3t-pw@db/x
API_KEY=your-key-goes-here
`

func TestEnvValuesAreTheSecretOnesHoweverTheFileIsSaved(t *testing.T) {
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(envText)
	want := []string{random, "pa$WORD-77", password, "postgres://app:s3cr3t-pw@db/x", "s3cr3t-pw", "second-value-8"}
	for _, text := range []string{envText, "\uFEFF" + strings.ReplaceAll(envText, "\n", "\r\n"), utf16} {
		dir := t.TempDir()
		testenv.Files{".env": text, ".env.example": "API_KEY=your-key-goes-here\n"}.Write(t, dir)
		if got := ReadEnvValues(dir); !slices.Equal(got, want) {
			t.Errorf("got %q", got)
		}
	}
}

func TestEnvValuesComeFromPackagesAndSpanLines(t *testing.T) {
	dir := t.TempDir()
	testenv.Files{
		"apps/web/.env.local": "SIGNING_KEY=\"" + pem + "\"\n",
		"api/prod.env":        "TOKEN=" + password,
		"node_modules/x/.env": "TOKEN=" + random,
		".env/pyvenv.cfg":     "TOKEN=" + random,
	}.Write(t, dir)
	if got := ReadEnvValues(dir); !slices.Equal(got, []string{pem, password}) {
		t.Fatalf("got %q", got)
	}
}

func FuzzEnvSecrets(f *testing.F) {
	for _, seed := range []string{envText, "A= #", "A=#", "export", "='", "A=\"\\"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if values := envSecrets(text); slices.ContainsFunc(values, isPlain) {
			t.Fatalf("a plain value among %q", values)
		}
	})
}

func TestOwnTokens(t *testing.T) {
	for name, secret := range map[string]bool{
		"PAWL_TELEGRAM_TOKEN": true, "GITHUB_TOKEN": true, "OPENAI_API_KEY": true, "PGPASSWORD": true, "SLACK_WEBHOOK_URL": true,
		"PAWL_HOME": false, "SSH_AUTH_SOCK": false, "GIT_AUTHOR_NAME": false, "KEYBOARD": false, "OLDPWD": false,
	} {
		value := "made-up-for-" + name
		t.Setenv(name, value)
		if slices.Contains(OwnTokens(), value) != secret {
			t.Errorf("%s: want secret = %v", name, secret)
		}
	}
}

func TestSensitiveName(t *testing.T) {
	for path, want := range map[string]bool{
		".env": true, "api/.env.production": true, "prod.env": true, "a/ID_RSA": true, "release.jks": true, "x/.aws/credentials": true,
		".env.example": false, "sample.env": false, ".env.d.ts": false, "id_rsa.pub": false, "ca.pem": false,
		"env.go": false, "Makefile": false, "credentials": false, "": false,
	} {
		if SensitiveName(path) != want {
			t.Errorf("%q: want %v", path, want)
		}
	}
}

func TestSecretsOfACopiedFile(t *testing.T) {
	dir := t.TempDir()
	testenv.Files{"conf/db.json": `{"auth": false, "use_token": false, "sort_key": "created_at", "db": {"host": "db.example.com", "password": "first-hunter2"}}`, "conf/app.yaml": "# Get a token: https://example.invalid/signup\nname: calculator\napi_token: second-hunter2\n"}.Write(t, dir)
	if got := ReadEnvValues(dir, "conf/db.json", "conf"); !slices.Equal(got, []string{"first-hunter2", "second-hunter2"}) {
		t.Errorf("got %q", got)
	}
}

func TestSecretsInsideAValue(t *testing.T) {
	const hidden = "Xk29" + "fLq7Zp01"
	for _, value := range []string{
		"Protocol=https;AccountName=shop;AccountKey=" + hidden + ";EndpointSuffix=core.example.net", "Server=db;User Id=sa;Password=" + hidden + ";",
		"jdbc:postgresql://db/shop?user=app&password=" + hidden, "https://example.invalid/v1?api_key=" + hidden,
	} {
		if got := envSecrets(`DATABASE_URL="` + value + `"`); !slices.Equal(slices.Compact(got), []string{hidden}) {
			t.Errorf("%s: got %q", value, got)
		}
	}
	if got := envSecrets("DB=postgres://app:Pa55#w0rd@db/x"); !slices.Contains(got, "Pa55#w0rd") {
		t.Errorf("got %q", got)
	}
}

func TestAPasswordThatIsTheProjectsNameIsNoSecret(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "my-shop")
	testenv.Files{".env": "DB_PASSWORD=my_shop\nAPI_TOKEN=shop_core\n", "src/shop_core/a.py": ""}.Write(t, dir)
	if got := ReadEnvValues(dir); len(got) != 0 {
		t.Errorf("got %q", got)
	}
}
