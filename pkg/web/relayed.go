package web

import (
	"io"
	"net/http"
)

// Relayed serves the app's files for a relay. The one that differs has the app call the PC through it.
func Relayed() http.Handler {
	files := Static()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if harden(w.Header()); r.URL.Path != "/js/relay/served.js" {
			files.ServeHTTP(w, r)
			return
		}
		w.Header().Set("Content-Type", contentType(r.URL.Path))
		w.Header().Set("Cache-Control", "no-cache")
		_, _ = io.WriteString(w, "export const relayed = true;\n")
	})
}
