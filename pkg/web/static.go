package web

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"
)

//go:embed static
var static embed.FS

//go:embed openapi.json
var openAPI []byte

// contentType does not ask the system, because some Windows machines call scripts and style sheets plain text.
func contentType(name string) string {
	return map[string]string{
		"": "text/html; charset=utf-8", ".js": "text/javascript; charset=utf-8", ".css": "text/css; charset=utf-8", ".json": "application/json",
		".webmanifest": "application/manifest+json", ".svg": "image/svg+xml", ".png": "image/png",
	}[path.Ext(name)]
}

// Static serves the web app's files, which hold nothing private, and files.json, which lists them for the service worker.
func Static() http.Handler {
	files := map[string][]byte{}
	_ = fs.WalkDir(static, "static", func(name string, _ fs.DirEntry, _ error) error {
		if data, err := static.ReadFile(name); err == nil {
			files[strings.TrimSuffix(strings.TrimPrefix(name, "static/"), "index.html")] = data
		}
		return nil
	})
	files["files.json"], _ = json.Marshal(slices.Sorted(maps.Keys(files)))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		name := strings.TrimPrefix(r.URL.Path, "/")
		data, found := files[name]
		if !found || r.Method != http.MethodGet && r.Method != http.MethodHead {
			http.NotFound(w, r)
			return
		}
		w.Header().Set("Content-Type", contentType(name))
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("ETag", fmt.Sprintf(`"%.8x"`, sha256.Sum256(data)))
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	})
}
