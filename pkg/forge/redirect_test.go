package forge

import (
	"net/http"
	"net/http/httptest"
	"testing"
)

func TestARedirectStaysOnTheSiteAndKeepsItsMethod(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other site was asked") }))
	defer elsewhere.Close()
	mux := http.NewServeMux()
	mux.HandleFunc("/new", func(http.ResponseWriter, *http.Request) {})
	mux.Handle("/301", http.RedirectHandler("/new", http.StatusMovedPermanently))
	mux.Handle("/307", http.RedirectHandler("/new", http.StatusTemporaryRedirect))
	mux.Handle("/away", http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	site := httptest.NewServer(mux)
	defer site.Close()
	for _, c := range []struct {
		method, path string
		want         int
	}{{"GET", "/301", 200}, {"POST", "/307", 200}, {"POST", "/301", 301}, {"GET", "/away", 307}, {"POST", "/away", 307}} {
		request := httptest.NewRequestWithContext(t.Context(), c.method, site.URL+c.path, nil)
		request.RequestURI = ""
		response, err := (&http.Client{Transport: sameSite{}}).Do(request)
		if err != nil {
			t.Fatal(err)
		}
		if response.Body.Close(); response.StatusCode != c.want {
			t.Errorf("%s %s: got %d", c.method, c.path, response.StatusCode)
		}
	}
}
