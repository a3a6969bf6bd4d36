package web

import (
	"net/http"
	"strings"

	"pawl/pkg/app"
	"pawl/pkg/config"
)

// A session's secret is in two halves. One is a cookie, which no script can read. The page keeps the other and sends
// it in this header, which no other site can do. A browser gives cookies to every port of a host, so that also
// keeps the session from other programs on localhost.
const csrfHeader = "X-CSRF-Token"

type password struct {
	Password string `json:"password"`
}

type login struct {
	CSRF string `json:"csrf"`
}

func sessionRoutes(door *app.Door) []route {
	return []route{
		post("/login", "Trade the password for a session: a cookie, and the X-CSRF-Token that must go with it", func(r *request, in password) (login, error) {
			secret, err := door.SignIn(r.ctx, r.app, in.Password)
			if err != nil {
				return login{}, err
			}
			setCookie(r, secret[:len(secret)/2], int(app.SessionLife.Seconds()))
			return login{CSRF: secret[len(secret)/2:]}, nil
		}),
		post("/logout", "End the session", func(r *request, _ none) (none, error) {
			setCookie(r, "", -1)
			return none{}, r.app.SignOut(r.ctx, sessionOf(r.Request, r.app.Config.Home))
		}),
	}
}

// cookieName lets two homes be served on one host.
func cookieName(home config.Home) string { return "pawl_" + home.ID() }

func sessionOf(r *http.Request, home config.Home) string {
	cookie, err := r.Cookie(cookieName(home))
	if err != nil {
		return ""
	}
	return cookie.Value + r.Header.Get(csrfHeader)
}

func setCookie(r *request, value string, seconds int) {
	// TLS ends at a proxy, if anywhere. A browser would drop a Secure cookie that came over plain HTTP.
	secure := r.TLS != nil || r.Header.Get("X-Forwarded-Proto") == "https" || strings.HasPrefix(r.Header.Get("Origin"), "https://")
	http.SetCookie(r.w, &http.Cookie{
		Name: cookieName(r.app.Config.Home), Value: value, Path: "/", MaxAge: seconds, HttpOnly: true, SameSite: http.SameSiteStrictMode, Secure: secure,
	})
}
