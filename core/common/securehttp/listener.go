package securehttp

import (
	"bufio"
	"context"
	"crypto/tls"
	"net"
	"net/http"
	"net/netip"
	"sync"
)

// tlsHandshakeRecord is the first byte of every TLS connection, and of no HTTP request.
const tlsHandshakeRecord = 0x16

// Listen returns a listener that takes both TLS and plain HTTP, which curl and a proxy on the same machine
// speak. The http.Server that serves it needs ConnContext.
func (id *Identity) Listen(inner net.Listener) net.Listener { return listener{inner, id.config} }

type listener struct {
	net.Listener
	config *tls.Config
}

func (l listener) Accept() (net.Conn, error) {
	raw, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	// The first Read waits for the first byte, so that a silent client does not block Accept.
	stream := sync.OnceValue(func() net.Conn {
		buffered := bufferedConn{raw, bufio.NewReader(raw)}
		if first, err := buffered.reader.Peek(1); err != nil {
			raw.Close()
		} else if first[0] == tlsHandshakeRecord {
			return tls.Server(buffered, l.config)
		}
		return buffered
	})
	return &eitherConn{raw, stream}, nil
}

// An eitherConn is TLS or plain, as its first byte says.
type eitherConn struct {
	net.Conn
	stream func() net.Conn
}

func (c *eitherConn) Read(into []byte) (int, error)  { return c.stream().Read(into) }
func (c *eitherConn) Write(data []byte) (int, error) { return c.stream().Write(data) }

type bufferedConn struct {
	net.Conn
	reader *bufio.Reader
}

func (c bufferedConn) Read(into []byte) (int, error) { return c.reader.Read(into) }

type connKey struct{}

// ConnContext is for http.Server.ConnContext. It lets a Guard see a request's TLS state.
func ConnContext(ctx context.Context, conn net.Conn) context.Context {
	return context.WithValue(ctx, connKey{}, conn)
}

// tlsOf returns nil for a request that came as plain HTTP.
func tlsOf(r *http.Request) *tls.Conn {
	conn, ok := r.Context().Value(connKey{}).(*eitherConn)
	if !ok {
		return nil
	}
	encrypted, _ := conn.stream().(*tls.Conn)
	return encrypted
}

// IsPrivate reports whether a request may carry a secret: it came inside TLS, or from this machine.
func IsPrivate(r *http.Request) bool { return tlsOf(r) != nil || FromLoopback(r) }

// FromLoopback reports whether a request came from this machine.
func FromLoopback(r *http.Request) bool {
	from, _ := netip.ParseAddrPort(r.RemoteAddr)
	return from.Addr().IsLoopback()
}
