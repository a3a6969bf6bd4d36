package relay

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
)

// routes is the API, and the two calls that are about the device itself.
func (p *pc) routes(device ledger.Device) http.Handler {
	mux := http.NewServeMux()
	mux.Handle("/", p.API)
	mux.HandleFunc("POST /api/v1/logout", func(w http.ResponseWriter, r *http.Request) {
		done(w, p.app.Ledger.RemoveDevice(r.Context(), device.ID))
	})
	mux.HandleFunc("POST /api/v1/push", func(w http.ResponseWriter, r *http.Request) {
		var push ledger.Push
		if err := json.NewDecoder(r.Body).Decode(&push); err != nil {
			done(w, app.Usagef("the body is not a push subscription: %v", err))
			return
		}
		done(w, p.app.Subscribe(r.Context(), device.ID, push))
	})
	return mux
}

func done(w http.ResponseWriter, err error) {
	if _, wrong := errors.AsType[*app.UsageError](err); wrong {
		problem(w, http.StatusBadRequest, err.Error())
	} else if err != nil {
		problem(w, http.StatusInternalServerError, err.Error())
	} else {
		w.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(w, "{}\n")
	}
}
