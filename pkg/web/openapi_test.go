package web

import (
	"flag"
	"os"
	"testing"
)

var update = flag.Bool("update", false, "rewrite openapi.json and api.d.ts")

// The tests' client also holds every reply to the file's schema.
func TestOpenAPIMatchesTheRoutes(t *testing.T) {
	spec, script := describe()
	for name, want := range map[string]string{"openapi.json": spec, "api.d.ts": script} {
		if *update {
			check(t, os.WriteFile(name, []byte(want), 0o644))
		}
		if got, _ := os.ReadFile(name); string(got) != want {
			t.Errorf("%s no longer matches the routes and their types; run `go test ./pkg/web -run OpenAPI -update`", name)
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
