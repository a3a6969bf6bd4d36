// Package web is the JSON API and the web app that uses it. It parses and shows; every rule is in package app.
//
// API answers whoever reaches it. Handler puts it behind the checks that a network needs, beside the app's files.
package web

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"reflect"
	"strconv"

	"pawl/pkg/app"
	"pawl/pkg/ledger"
)

const (
	prefix = "/api/v1"
	// bodyLimit leaves room for the longest task text with every character escaped.
	bodyLimit = 1 << 20
)

// route is one operation. The OpenAPI file is checked against these.
type route struct {
	method, path, summary string
	query                 []param
	in, out               reflect.Type
	// kicks marks a request that leaves work for a run.
	kicks bool
	// serve returns the body of the reply, or nil if it has written that itself.
	serve func(*request) (any, error)
}

// param is a query parameter, with its JSON Schema type.
type param struct{ name, kind, about string }

// none is an empty body.
type none struct{}

// problem is the body of every failure.
type problem struct {
	Error string `json:"error"`
}

func get[Out any](path, summary string, handle func(*request) (Out, error), query ...param) route {
	return route{method: http.MethodGet, path: path, summary: summary, query: query, out: reflect.TypeFor[Out](),
		serve: func(r *request) (any, error) { return handle(r) }}
}

func post[In, Out any](path, summary string, handle func(*request, In) (Out, error)) route {
	return route{method: http.MethodPost, path: path, summary: summary, in: reflect.TypeFor[In](), out: reflect.TypeFor[Out](),
		serve: func(r *request) (any, error) {
			var in In
			if err := r.decode(&in); err != nil {
				return nil, err
			}
			return handle(r, in)
		}}
}

func (rt route) thenKick() route {
	rt.kicks = true
	return rt
}

// API serves /api/v1/ and checks nobody's right to call it.
func API(service *app.Service) http.Handler {
	mux := http.NewServeMux()
	mount(mux, service, routes())
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		refuse(w, http.StatusNotFound, "there is no "+r.Method+" "+r.URL.Path+"; openapi.json lists what there is")
	})
	return mux
}

func mount(mux *http.ServeMux, service *app.Service, list []route) {
	for _, rt := range list {
		mux.HandleFunc(rt.method+" "+prefix+rt.path, func(w http.ResponseWriter, r *http.Request) {
			a, fault := service.App()
			// Looking, cancelling and stopping go on with the last sound configuration. No run would start with it.
			if fault != nil && rt.kicks {
				refuse(w, http.StatusServiceUnavailable, a.Redact(fault.Error()))
				return
			}
			body, err := rt.serve(&request{Request: r, ctx: r.Context(), w: w, service: service, app: a, fault: fault})
			if err != nil {
				refuse(w, statusOf(w, r, err), a.Redact(err.Error()))
				return
			}
			if rt.kicks {
				service.Kick()
			}
			if body != nil {
				reply(w, http.StatusOK, body)
			}
		})
	}
}

func statusOf(w http.ResponseWriter, r *http.Request, err error) int {
	if guesses, ok := errors.AsType[*app.TooManyGuessesError](err); ok {
		w.Header().Set("Retry-After", strconv.Itoa(int(guesses.Wait.Seconds())))
		return http.StatusTooManyRequests
	}
	_, tooLarge := errors.AsType[*http.MaxBytesError](err)
	_, wrong := errors.AsType[*app.UsageError](err)
	switch {
	case tooLarge:
		return http.StatusRequestEntityTooLarge
	case wrong:
		return http.StatusBadRequest
	case errors.Is(err, app.ErrWrongPassword), errors.Is(err, app.ErrUnknownCredential):
		return http.StatusUnauthorized
	case errors.Is(err, app.ErrStale), errors.Is(err, app.ErrLocked), errors.Is(err, app.ErrLanding):
		return http.StatusConflict
	case errors.Is(err, ledger.ErrNotFound), errors.Is(err, os.ErrNotExist) && r.Method == http.MethodGet:
		return http.StatusNotFound
	case r.Method == http.MethodGet:
		return http.StatusInternalServerError
	}
	return http.StatusUnprocessableEntity
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.Header().Set("Cache-Control", "no-store")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // it fails only when the caller has gone
}

func refuse(w http.ResponseWriter, status int, why string) { reply(w, status, problem{why}) }

// request is one call being answered.
type request struct {
	*http.Request
	ctx     context.Context
	w       http.ResponseWriter
	service *app.Service
	app     *app.App
	// fault is what is wrong with the configuration on disk, if anything is.
	fault error
}

func (r *request) decode(into any) error {
	decoder := json.NewDecoder(http.MaxBytesReader(r.w, r.Body, bodyLimit))
	decoder.DisallowUnknownFields()
	err := decoder.Decode(into)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return err
	} else if err != nil && !errors.Is(err, io.EOF) {
		return app.Usagef("the body is not the JSON that this call takes: %v", err)
	} else if decoder.More() {
		return app.Usagef("the body holds more than one JSON value")
	}
	return nil
}

// number reads a whole number from 0 to most, or gives the fallback when the text is empty.
func number(name, text string, fallback, most int64) (int64, error) {
	if text == "" {
		return fallback, nil
	}
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil || n < 0 || n > most {
		return 0, app.Usagef("%s must be a whole number from 0 to %d", name, most)
	}
	return n, nil
}
