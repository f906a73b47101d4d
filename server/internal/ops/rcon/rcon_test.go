package rcon

import (
	"bytes"
	"context"
	"io"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// login takes "sesame". Its commands are numbers, and each is answered with so many bytes.
func login(_ netip.AddrPort, password string) Session {
	if password != "sesame" {
		return nil
	}
	return func(_ context.Context, line string) (string, bool) {
		length, _ := strconv.ParseUint(line, 10, 16)
		return strings.Repeat("x", int(length)), line != "revoked"
	}
}

var hello = packet{1, typeAuth, "sesame"}

func encode(packets ...packet) (data []byte) {
	for _, p := range packets {
		data = p.appendTo(data)
	}
	return data
}

// exchange returns all that the server sends until it hangs up, and how long that takes.
func exchange(t *testing.T, sent []byte) (received []byte, took time.Duration) {
	synctest.Test(t, func(t *testing.T) {
		near, far := net.Pipe()
		began := time.Now()
		go serve(t.Context(), far, login)
		go near.Write(sent) //nolint:errcheck // the server may hang up first
		received, _ = io.ReadAll(near)
		took = time.Since(began)
	})
	return received, took
}

func TestPacketsAreAnsweredInOrderAndWithinTheLimits(t *testing.T) {
	full := strings.Repeat("x", maxBodyBytes)
	welcome, refusal := packet{1, typeAuthResponse, ""}, packet{refusedID, typeAuthResponse, ""}
	for name, c := range map[string]struct {
		sent, want []byte
		lasts      time.Duration
	}{
		"a long reply, then an empty command": {
			encode(hello, packet{2, typeCommand, "8193"}, packet{3, typeCommand, ""}),
			encode(welcome, packet{2, 0, full}, packet{2, 0, full}, packet{2, 0, "x"}, packet{3, 0, ""}), idleTimeout,
		},
		"one full packet, then an empty response": {
			encode(hello, packet{2, typeCommand, "4096"}, packet{3, typeResponse, ""}),
			encode(welcome, packet{2, 0, full}, packet{3, 0, ""}, packet{3, 0, endMarker}), idleTimeout,
		},
		"a wrong password":       {encode(packet{1, typeAuth, "x"}, hello), encode(refusal), 0},
		"a second, wrong login":  {encode(hello, packet{2, typeAuth, "x"}, packet{3, typeCommand, "1"}), encode(welcome, refusal), 0},
		"no login":               {encode(packet{2, typeCommand, "1"}), encode(refusal), 0},
		"an admin who has gone":  {encode(hello, packet{2, typeCommand, "revoked"}, packet{3, typeCommand, "1"}), encode(welcome, packet{2, 0, ""}), 0},
		"half of a login":        {encode(hello)[:9], nil, loginTimeout},
		"a body over the limit":  {encode(hello, packet{2, typeCommand, full + "x"}), encode(welcome), 0},
		"a request of a browser": {[]byte("POST / HTTP/1.1\r\n\r\n"), nil, 0},
		"a flood": {
			bytes.Repeat(encode(hello), packetBurst+packetsPerSecond-1), bytes.Repeat(encode(welcome), packetBurst+packetsPerSecond-1),
			idleTimeout + time.Second,
		},
	} {
		got, took := exchange(t, c.sent)
		if !bytes.Equal(got, c.want) || took.Round(time.Second) != c.lasts {
			t.Errorf("%s: after %v, %d bytes: %.60q", name, took, len(got), got)
		}
	}
}

func TestConnectionsBeyondTheLimitAreClosedAndAStopClosesTheRest(t *testing.T) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	stop := Serve(listener, login)
	var held []net.Conn
	for i := range maxConnections + 1 {
		conn, err := net.Dial("tcp", listener.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		_ = conn.SetDeadline(time.Now().Add(time.Minute))
		_, _ = conn.Write(encode(hello))
		if _, err := readPacket(conn); (err == nil) != (i < maxConnections) {
			t.Errorf("connection %d: %v", i+1, err)
		}
		held = append(held, conn)
	}
	stop()
	if _, err := io.ReadAll(held[0]); err != nil {
		t.Error(err)
	}
}

// FuzzConnection checks that a packet is read only as it would be written, and that a stranger gets no more than they
// sent.
func FuzzConnection(f *testing.F) {
	f.Add(encode(hello, packet{2, typeCommand, "5000"}, packet{3, typeResponse, ""}))
	f.Add(encode(packet{1, typeAuth, ""}))
	f.Fuzz(func(t *testing.T, sent []byte) {
		if p, err := readPacket(bytes.NewReader(sent)); err == nil && !bytes.HasPrefix(sent, encode(p)) {
			t.Errorf("read as %+v", p)
		}
		if got, _ := exchange(t, sent); len(got) > len(sent) && !bytes.Contains(sent, []byte("sesame")) {
			t.Errorf("a stranger got %q", got)
		}
	})
}
