// Package web runs the server's HTTP listeners, each with bounds on what a caller can hold. It knows
// none of their routes.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
)

const (
	maxConnections = 128
	// maxFromNetwork keeps one stranger from taking all the connections.
	maxFromNetwork = 32
	maxHeaderBytes = 8 << 10
	readTimeout    = 10 * time.Second
	idleTimeout    = time.Minute
	// writeTimeout leaves room for loading a map, and for the longest profile.
	writeTimeout = 3 * time.Minute
	// closeWait lets a request that ends the server, such as a drain, get its answer.
	closeWait = time.Second
)

// Serve answers on a listener until stop is called.
func Serve(listener net.Listener, handler http.Handler, log *slog.Logger) (stop func()) {
	return serve(LimitConnections(listener, maxConnections, maxFromNetwork), handler, log)
}

// ServeSecure is Serve for a port that also speaks TLS.
func ServeSecure(listener net.Listener, identity *securehttp.Identity, handler http.Handler, log *slog.Logger) (stop func()) {
	return serve(identity.Listen(LimitConnections(listener, maxConnections, maxFromNetwork)), handler, log)
}

func serve(listener net.Listener, handler http.Handler, log *slog.Logger) (stop func()) {
	server := &http.Server{
		Handler: handler, ReadTimeout: readTimeout, WriteTimeout: writeTimeout, IdleTimeout: idleTimeout,
		MaxHeaderBytes: maxHeaderBytes, ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn), ConnContext: securehttp.ConnContext,
		DisableGeneralOptionsHandler: true, // it would answer "OPTIONS *" before any check of a token
	}
	done := make(chan struct{})
	go func() {
		defer close(done)
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			log.Error("an HTTP listener failed", "address", listener.Addr().String(), "error", err)
		}
	}()
	return func() {
		ctx, cancel := context.WithTimeout(context.Background(), closeWait)
		defer cancel()
		if server.Shutdown(ctx) != nil {
			server.Close()
		}
		<-done
	}
}
