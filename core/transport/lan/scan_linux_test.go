package lan

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netnstest"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/udp"
)

// serveVariable makes the test's program a server on another machine: GAME ADDRESS.
const serveVariable = "LAN_TEST_SERVE"

func TestMain(m *testing.M) {
	if game, address, isServer := strings.Cut(os.Getenv(serveVariable), " "); isServer {
		serve(game, address)
		fmt.Println("ready")
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	}
	m.Run()
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// serve runs a server that is named after its address, until the program ends.
func serve(game, address string) *Beacon {
	socket := must(udp.Listen(address))
	responder := query.Respond(socket)
	responder.Publish(query.Status{Name: address, Game: game, Roster: []query.Player{{Name: "Ann"}}})
	go func() {
		for began, buf := time.Now(), make([]byte, transport.MaxDatagram); ; time.Sleep(5 * time.Millisecond) {
			responder.Receive(time.Since(began), buf)
		}
	}()
	return must(Announce(socket))
}

func serveOn(t *testing.T, m *netnstest.Machine, game string, addresses ...string) {
	for _, address := range addresses {
		cmd := exec.CommandContext(t.Context(), os.Args[0])
		cmd.Env = append(os.Environ(), serveVariable+"="+game+" "+address)
		cmd.Stderr = os.Stderr
		must(cmd.StdinPipe())
		output := must(cmd.StdoutPipe())
		m.Do(func() { must(0, cmd.Start()) })
		t.Cleanup(func() { _ = cmd.Wait() })
		must(bufio.NewReader(output).ReadString('\n'))
	}
}

func wantFound(t *testing.T, game string, want ...string) {
	t.Helper()
	var got []string
	for _, answer := range must(Scan(t.Context(), game)) {
		got = append(got, fmt.Sprint(answer.Status.Name, " at ", answer.Addr))
		if answer.RoundTrip > time.Second || len(answer.Status.Roster) != 0 {
			t.Errorf("got %+v", answer)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("found\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func TestAScanFindsEveryServerOfTheGameOnce(t *testing.T) {
	t.Parallel()
	if !netnstest.Enter(t) {
		return
	}
	lan := netnstest.NewLAN(t, "192.0.2.1/24", "fe80::1/64", "2001:db8::1/64")
	both := lan.Machine("192.0.2.2/24", "198.51.100.2/24", "fe80::2/64", "2001:db8::2/64")
	serveOn(t, both, "ours", ":7001", "0.0.0.0:7002", "192.0.2.2:7003", "[2001:db8::2]:7004")
	serveOn(t, both, "ours", "127.0.0.1:7005", "[::1]:7006", "198.51.100.2:7007")
	serveOn(t, both, "theirs", ":7008")
	serveOn(t, lan.Machine("fe80::3/64"), "ours", ":7009")
	serve("ours", ":7010")
	serve("ours", "127.0.0.1:7011")
	wantFound(t, "ours", "0.0.0.0:7002 at 192.0.2.2:7002", "192.0.2.2:7003 at 192.0.2.2:7003", ":7001 at 192.0.2.2:7001",
		":7009 at [fe80::3%lan0]:7009", ":7010 at 192.0.2.1:7010", "[2001:db8::2]:7004 at [2001:db8::2]:7004")
}

func TestAMachineOnNoNetworkFindsItsOwnServer(t *testing.T) {
	t.Parallel()
	if netnstest.Enter(t) {
		serve("ours", ":7001")
		serve("ours", ":7002").Close()
		wantFound(t, "", ":7001 at 127.0.0.1:7001")
	}
}

func TestOnlyAWholeProbeFromTheLinkIsAnsweredAndNotTooOften(t *testing.T) {
	t.Parallel()
	if !netnstest.Enter(t) {
		return
	}
	router := netnstest.NewLAN(t, "192.0.2.1/24", "2001:db8::1/64").
		Machine("192.0.2.2/24", "203.0.113.9/32", "2001:db8::2/64", "2001:db8:ffff::9/128")
	netnstest.IP(t, "route add default via 192.0.2.2", "route add default via 2001:db8::2")
	beacon := serve("ours", ":7001")
	// answered sends probes from an address of the router, and returns how many of them get a reply.
	answered := func(from, to string, size, count int) uint64 {
		var conn *net.UDPConn
		router.Do(func() { conn = must(net.ListenUDP("udp", &net.UDPAddr{IP: net.ParseIP(from)})) })
		defer conn.Close()
		before, _ := beacon.Counters()
		for range count {
			replies, drops := beacon.Counters()
			must(conn.WriteToUDPAddrPort(encodeProbe(nonce{})[:size], netip.AddrPortFrom(netip.MustParseAddr(to), Port)))
			for began := time.Now(); beacon.answered.Load()+beacon.dropped.Load() == replies+drops; time.Sleep(100 * time.Microsecond) {
				if time.Since(began) > 10*time.Second {
					t.Fatalf("no probe came from %s", from)
				}
			}
		}
		return beacon.answered.Load() - before
	}
	if answered("203.0.113.9", "192.0.2.1", probeBytes, 1)+answered("203.0.113.9", "192.0.2.255", probeBytes, 1) != 0 ||
		answered("2001:db8:ffff::9", "2001:db8::1", probeBytes, 1) != 0 {
		t.Error("a probe from beyond the link was answered")
	}
	if answered("192.0.2.2", "192.0.2.255", probeBytes-1, 1) != 0 {
		t.Error("a short probe was answered")
	}
	began := time.Now()
	got := int(answered("192.0.2.2", "192.0.2.255", probeBytes, 100))
	if got < repliesToEach.Burst || got > repliesToEach.Burst+int(time.Since(began).Seconds()+1)*repliesToEach.PerSecond {
		t.Errorf("%d of 100 probes were answered", got)
	}
}
