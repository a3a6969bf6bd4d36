package secret

import "testing"

func TestSuspectNames(t *testing.T) {
	for name, want := range map[string]bool{".npmrc": true, "deploy/Secrets.yaml": true, "tls/x.pem": true, "secrets.go": false, "package.json": false} {
		if SuspectName(name) != want {
			t.Errorf("%s: want %t", name, want)
		}
	}
}
