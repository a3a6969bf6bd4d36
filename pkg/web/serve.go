package web

import (
	"context"
	"errors"
	"net"
	"net/http"
	"time"

	"pawl/pkg/app"
)

// farewell is how long a request may take to finish once the server is stopping.
const farewell = 3 * time.Second

// Serve answers on a listener until the context ends.
func Serve(ctx context.Context, service *app.Service, listener net.Listener) error {
	return ServeWith(ctx, Handler(service), listener)
}

// ServeWith is Serve for any handler.
func ServeWith(ctx context.Context, handler http.Handler, listener net.Listener) error {
	server := &http.Server{
		Handler: handler, BaseContext: func(net.Listener) context.Context { return ctx },
		ReadHeaderTimeout: 10 * time.Second, ReadTimeout: time.Minute, IdleTimeout: 2 * time.Minute, MaxHeaderBytes: 64 << 10,
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	patience, cancel := context.WithTimeout(context.WithoutCancel(ctx), farewell)
	defer cancel()
	if err := server.Shutdown(patience); !errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	return server.Close()
}
