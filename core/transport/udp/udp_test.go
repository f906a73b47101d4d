package udp

import (
	"context"
	"errors"
	"net"
	"net/netip"
	"runtime"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/salient-net/salient/core/transport"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var openers = map[string]opener{"native": openNative, "portable": openPortable}

func eachKind(t *testing.T, test func(*testing.T, opener)) {
	for name, open := range openers {
		t.Run(name, func(t *testing.T) { test(t, open) })
	}
}

// lookup stands in for DNS, so that no query leaves the test.
func lookup(ctx context.Context, _, host string) ([]netip.Addr, error) {
	switch host {
	case "both.test":
		return []netip.Addr{netip.IPv6Loopback(), netip.MustParseAddr("::ffff:127.0.0.1")}, nil
	case "six.test":
		return []netip.Addr{netip.IPv6Loopback()}, nil
	case "slow.test":
		<-ctx.Done()
		return nil, ctx.Err()
	}
	return nil, &net.DNSError{Name: host, IsNotFound: true}
}

func pair(tb testing.TB, open opener) (server, client *Socket) {
	tb.Helper()
	return pairAt(tb, open, "127.0.0.1:0")
}

func pairAt(tb testing.TB, open opener, hostport string) (server, client *Socket) {
	tb.Helper()
	server, err := listen(open, hostport)
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { server.Close() })
	client, _, err = dial(tb.Context(), open, lookup, server.Addr().String())
	if err != nil {
		tb.Fatal(err)
	}
	tb.Cleanup(func() { client.Close() })
	return server, client
}

func await(tb testing.TB, s transport.Socket, buf []byte) ([]byte, netip.AddrPort) {
	return awaitAt(tb, 0, s, buf)
}

func awaitAt(tb testing.TB, now time.Duration, s transport.Socket, buf []byte) ([]byte, netip.AddrPort) {
	for start := time.Now(); time.Since(start) < 10*time.Second; runtime.Gosched() {
		if n, from, ok := s.Receive(now, buf); ok {
			return buf[:n], from
		}
	}
	tb.Fatal("no datagram came")
	return nil, netip.AddrPort{}
}

// eachPair runs a test on each kind of socket, in each family.
func eachPair(t *testing.T, test func(t *testing.T, server, client *Socket)) {
	eachKind(t, func(t *testing.T, open opener) {
		for _, hostport := range []string{"127.0.0.1:0", "[::1]:0"} {
			server, client := pairAt(t, open, hostport)
			test(t, server, client)
		}
	})
}

func TestDatagramsCrossLoopbackBothWays(t *testing.T) {
	eachPair(t, func(t *testing.T, server, client *Socket) {
		buf := make([]byte, transport.MaxDatagram)
		if _, _, ok := server.Receive(0, buf); ok || !client.Addr().Addr().IsLoopback() {
			t.Fatalf("an idle socket gave %v; the client is at %v", ok, client.Addr())
		}
		const count = 100 // more than one batch
		for size := range count {
			client.Send(0, server.Addr(), buf[:size])
		}
		for size := range count {
			if data, from := await(t, server, buf); len(data) != size || from != client.Addr() {
				t.Fatalf("datagram %d has %d bytes from %v", size, len(data), from)
			}
		}
		server.Send(0, client.Addr(), buf)
		if data, from := await(t, client, buf); len(data) != len(buf) || from != server.Addr() {
			t.Fatalf("the reply has %d bytes from %v", len(data), from)
		}
	})
}

func TestOversizedDatagramsAreDroppedNotCut(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		server, _ := pair(t, open)
		conn, _, err := openConn(options{local: netip.AddrPortFrom(server.Addr().Addr(), 0), bufferBytes: 64 << 10})
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		for _, size := range []int{transport.MaxDatagram + 1, 5000, 7} {
			if err := conn.write(transport.Datagram{To: server.Addr(), Data: make([]byte, size)}); err != nil {
				t.Fatal(err)
			}
		}
		if data, _ := await(t, server, make([]byte, 8192)); len(data) != 7 {
			t.Errorf("got %d bytes", len(data))
		}
	})
}

func TestADialledSocketHearsOnlyItsServer(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		server, client := pair(t, open)
		stranger, _ := pair(t, open)
		stranger.Send(0, client.Addr(), []byte("stranger"))
		server.Send(0, client.Addr(), []byte("server"))
		if data, _ := await(t, client, make([]byte, 16)); string(data) != "server" {
			t.Errorf("got %q", data)
		}
	})
}

func TestBadAddressesNameTheCause(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	for hostport, want := range map[string]error{
		"::1:7000": ErrBadAddress, "[::1]": ErrBadAddress, "[fe80::1]:7000": ErrBadZone, "[fe80::1%nothing]:7000": ErrBadZone,
		"nowhere.test:7000": ErrUnknownName, "slow.test:7000": context.Canceled,
		"127.0.0.1:0": ErrBadPort, "127.0.0.1:65536": ErrBadPort, "127.0.0.1:http": ErrBadPort,
		"127.0.0.1": ErrBadAddress, "": ErrBadAddress, "a\nb": ErrBadAddress,
	} {
		_, _, err := dial(ctx, openNative, lookup, hostport)
		if !errors.Is(err, want) || strings.Contains(err.Error(), "\n") {
			t.Errorf("%q gave %v, want %v", hostport, err, want)
		}
	}
}

func TestANameWithBothFamiliesResolvesToIPv4(t *testing.T) {
	if addr, err := resolve(t.Context(), lookup, "both.test:7000"); err != nil || addr.String() != "127.0.0.1:7000" {
		t.Errorf("got %v, %v", addr, err)
	}
	if addr, err := resolve(t.Context(), lookup, "six.test:7000"); err != nil || addr.String() != "[::1]:7000" {
		t.Errorf("a name with only IPv6 gave %v, %v", addr, err)
	}
}

func TestAPortInUseIsNamedAndFreedByClose(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		server, _ := pair(t, open)
		if _, err := listen(open, server.Addr().String()); !errors.Is(err, ErrPortInUse) {
			t.Fatalf("got %v", err)
		}
		if err := errors.Join(server.Close(), server.Close()); err != nil {
			t.Fatal(err)
		}
		again, err := listen(open, server.Addr().String())
		if err != nil {
			t.Fatal(err)
		}
		again.Close()
	})
}

func TestSteadyTrafficAllocatesNothing(t *testing.T) {
	eachPair(t, func(t *testing.T, server, client *Socket) {
		buf := make([]byte, 100)
		if allocs := testing.AllocsPerRun(20, func() {
			client.Send(0, server.Addr(), buf)
			_, from := await(t, server, buf)
			server.Send(0, from, buf)
			await(t, client, buf)
		}); allocs != 0 {
			t.Errorf("%v allocations", allocs)
		}
	})
}

// BenchmarkDatagram times one send and one receive over loopback, in bursts of 32.
func BenchmarkDatagram(b *testing.B) {
	for name, open := range openers {
		b.Run(name, func(b *testing.B) {
			const burst = 32
			server, client := pair(b, open)
			buf := make([]byte, 100)
			for b.Loop() {
				for range burst {
					client.Send(0, server.Addr(), buf)
				}
				for range burst {
					await(b, server, buf)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*burst), "ns/datagram")
		})
	}
}

func BenchmarkIdleReceive(b *testing.B) {
	_, client := pair(b, openNative)
	buf := make([]byte, 100)
	for b.Loop() {
		client.Receive(0, buf)
	}
}
