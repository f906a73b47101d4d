// Package rcon serves the Source RCON protocol, with bounds on what a caller can hold. It knows no password and no
// command.
package rcon

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"strings"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/salient-net/salient/server/internal/ops/web"
)

const (
	maxConnections = 64
	// maxFromNetwork keeps one stranger from taking all the connections.
	maxFromNetwork = 8
	loginTimeout   = 5 * time.Second
	idleTimeout    = 30 * time.Minute
	writeTimeout   = 30 * time.Second
	// A connection that sends faster than packetsPerSecond waits.
	packetsPerSecond, packetBurst = 50, 100
	// closeWait lets a command that ends the server get its answer.
	closeWait = time.Second
	// acceptRetry is the pause after a failure to accept, as when the process has no file descriptor left.
	acceptRetry = 100 * time.Millisecond
)

// endMarker is the body with which a Source server follows its echo of an empty response.
const endMarker = "\x00\x01\x00\x00"

// A Login returns the Session for a password, or nil if it is wrong.
type Login func(from netip.AddrPort, password string) Session

// A Session runs one command. If allowed is false, the password is no longer good, and the connection ends.
type Session func(ctx context.Context, line string) (reply string, allowed bool)

// Serve answers on a listener until stop is called.
func Serve(listener net.Listener, login Login) (stop func()) {
	listener = web.LimitConnections(listener, maxConnections, maxFromNetwork)
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() {
		for {
			conn, err := listener.Accept()
			if errors.Is(err, net.ErrClosed) {
				return
			}
			if err != nil {
				time.Sleep(acceptRetry)
				continue
			}
			running.Go(func() { serve(ctx, conn, login) })
		}
	})
	return func() {
		listener.Close()
		cancel()
		done := make(chan struct{})
		go func() {
			running.Wait()
			close(done)
		}()
		select {
		case <-done:
		case <-time.After(closeWait):
		}
	}
}

// A connection is one client's.
type connection struct {
	net.Conn
	login Login
	// session is nil until the client has logged in.
	session Session
}

// serve answers a connection's packets in order, which is how a client finds the end of a long reply.
func serve(ctx context.Context, conn net.Conn, login Login) {
	defer conn.Close()
	defer context.AfterFunc(ctx, func() { _ = conn.SetReadDeadline(time.Now()) })()
	c := connection{Conn: conn, login: login}
	limiter := rate.NewLimiter(packetsPerSecond, packetBurst)
	for timeout := loginTimeout; ; timeout = idleTimeout {
		// The deadline is set before ctx is checked, so that it cannot replace the one that a stop sets.
		_ = conn.SetReadDeadline(time.Now().Add(timeout)) // the read reports a connection that has failed
		if limiter.Wait(ctx) != nil {
			return
		}
		request, err := readPacket(conn)
		if err != nil {
			return
		}
		reply, stay := c.answer(ctx, request)
		_ = conn.SetWriteDeadline(time.Now().Add(writeTimeout))
		if _, err := conn.Write(reply); err != nil || !stay {
			return
		}
	}
}

// answer sends a stranger at most one empty packet, which is as small as any that they can send.
func (c *connection) answer(ctx context.Context, request packet) (reply []byte, stay bool) {
	if request.kind == typeAuth {
		c.session = c.login(web.RemoteAddr(c), request.body)
	}
	switch {
	case c.session == nil:
		return packet{id: refusedID, kind: typeAuthResponse}.appendTo(nil), false
	case request.kind == typeAuth:
		return packet{id: request.id, kind: typeAuthResponse}.appendTo(nil), true
	case request.kind == typeResponse:
		return packet{request.id, typeResponse, endMarker}.appendTo(encodeReply(request.id, "")), true
	case request.kind != typeCommand || strings.TrimSpace(request.body) == "":
		return encodeReply(request.id, ""), true
	}
	text, allowed := c.session(ctx, request.body)
	return encodeReply(request.id, text), allowed
}
