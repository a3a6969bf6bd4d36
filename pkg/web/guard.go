package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"pawl/pkg/app"
	"pawl/pkg/config"
	"pawl/pkg/ledger"
)

// recheck is how soon an open stream notices that its session or token has ended.
const recheck = time.Second

const contentPolicy = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; manifest-src 'self'; worker-src 'self'; " +
	"base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'; trusted-types worker"

// Handler is all that `pawl serve` offers over HTTP: the app's files and signing in for anyone, and the API for those signed in.
func Handler(service *app.Service) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", Static())
	mux.Handle("/api/", signedIn(service, API(service)))
	mount(mux, service, sessionRoutes(&app.Door{}))
	crossOrigin := http.NewCrossOriginProtection()
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		harden(w.Header())
		a, _ := service.App()
		switch {
		case !knownHost(r, a.Config.System.Web):
			refuse(w, http.StatusMisdirectedRequest, "Pawl does not answer to this name; if it is yours, add it to web.hosts in system.yaml")
		case crossOrigin.Check(r) != nil:
			refuse(w, http.StatusForbidden, "another site cannot act for you")
		default:
			mux.ServeHTTP(w, r)
		}
	})
}

func harden(header http.Header) {
	header.Set("Content-Security-Policy", contentPolicy)
	header.Set("X-Content-Type-Options", "nosniff")
	header.Set("Referrer-Policy", "no-referrer")
	header.Set("Cross-Origin-Opener-Policy", "same-origin")
	header.Set("Cross-Origin-Resource-Policy", "same-origin")
}

// knownHost keeps out a site that points its own name at this machine. The port is free, as a tunnel changes it.
func knownHost(r *http.Request, web config.Web) bool {
	name := hostOf(r.Host)
	if ip := net.ParseIP(name); ip != nil {
		if local, ok := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr); ip.IsLoopback() || ok && local.IP.Equal(ip) {
			return true
		}
	}
	return name == "localhost" || name == hostOf(string(web.Listen)) || slices.Contains(web.Hosts, config.HostName(name))
}

func hostOf(address string) string {
	return strings.ToLower(strings.TrimSuffix((&url.URL{Host: address}).Hostname(), "."))
}

// signedIn lets a request through with a token or a session, and cuts it off if that ends meanwhile.
func signedIn(service *app.Service, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		a, _ := service.App()
		kind, secret := ledger.Session, sessionOf(r, a.Config.Home)
		if scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " "); strings.EqualFold(scheme, "Bearer") {
			kind, secret = ledger.Token, strings.TrimSpace(token)
		}
		if err := a.Admit(r.Context(), kind, secret); err != nil {
			w.Header().Set("WWW-Authenticate", "Bearer")
			refuse(w, statusOf(w, r, err), err.Error())
			return
		}
		ctx, cutOff := context.WithCancel(r.Context())
		defer cutOff()
		go func() {
			for {
				select {
				case <-ctx.Done():
					return
				case <-time.After(recheck):
				}
				if errors.Is(a.Admit(ctx, kind, secret), app.ErrUnknownCredential) {
					cutOff()
				}
			}
		}()
		next.ServeHTTP(w, r.WithContext(ctx))
	})
}
