package udp

import (
	"net"
	"net/netip"
	"os"
	"os/exec"
	"syscall"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/salient-net/salient/core/transport"
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// inOwnNetwork reports whether the test is in a network namespace of its own. If not, it runs the test again
// in one, which needs no root.
func inOwnNetwork(t *testing.T) bool {
	const marker = "UDP_TEST_IN_NAMESPACE"
	if os.Getenv(marker) != "" {
		changeInterface(t, "lo", unix.SIOCSIFFLAGS, func(r *unix.Ifreq) { r.SetUint16(unix.IFF_UP) })
		return true
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^"+t.Name()+"$")
	child.Env = append(os.Environ(), marker+"=1")
	child.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER | syscall.CLONE_NEWNET,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
	}
	if output, err := child.CombinedOutput(); err != nil {
		t.Errorf("in a user and network namespace, which the system must allow: %v\n%s", err, output)
	}
	return false
}

func changeInterface(t *testing.T, name string, request uint, fill func(*unix.Ifreq)) {
	fd, err := unix.Socket(unix.AF_INET, unix.SOCK_DGRAM, 0)
	check(t, err)
	defer unix.Close(fd)
	r, err := unix.NewIfreq(name)
	check(t, err)
	fill(r)
	check(t, unix.IoctlIfreq(fd, request, r))
}

// setAddress replaces the machine's own address. All of the prefix leads to the machine, from that address.
func setAddress(t *testing.T, text string) {
	prefix := netip.MustParsePrefix(text)
	changeInterface(t, "lo:1", unix.SIOCSIFADDR, func(r *unix.Ifreq) { check(t, r.SetInet4Addr(prefix.Addr().AsSlice())) })
	changeInterface(t, "lo:1", unix.SIOCSIFNETMASK, func(r *unix.Ifreq) { check(t, r.SetInet4Addr(net.CIDRMask(prefix.Bits(), 32))) })
}

func listenEverywhere(t *testing.T, open opener) *Socket {
	server, err := listen(open, ":0")
	check(t, err)
	t.Cleanup(func() { server.Close() })
	return server
}

func dialAt(t *testing.T, open opener, server *Socket, ip string) (*Socket, netip.AddrPort) {
	client, to, err := dial(t.Context(), open, lookup, netip.AddrPortFrom(netip.MustParseAddr(ip), server.Addr().Port()).String())
	check(t, err)
	t.Cleanup(func() { client.Close() })
	return client, to
}

// wantRepliesFrom dials one server at each address. It answers each client alone, and then all in one batch.
func wantRepliesFrom(t *testing.T, addresses ...string) {
	eachKind(t, func(t *testing.T, open opener) {
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		var clients []*Socket
		var replies []transport.Datagram
		for i, ip := range addresses {
			client, to := dialAt(t, open, server, ip)
			client.Send(0, to, nil)
			_, from := await(t, server, buf)
			clients = append(clients, client)
			replies = append(replies, transport.Datagram{From: server.Dialled(), To: from, Data: []byte(ip)})
			server.SendBatch(0, replies[i:])
		}
		server.SendBatch(0, replies)
		for i, client := range clients {
			for range 2 {
				if data, from := await(t, client, buf); string(data) != addresses[i] || from.Addr().String() != addresses[i] {
					t.Errorf("the client of %s got %q from %v", addresses[i], data, from)
				}
			}
		}
	})
}

func TestRepliesLeaveFromTheLoopbackAddressThatWasDialled(t *testing.T) {
	wantRepliesFrom(t, "127.0.0.2", "127.0.0.1", "127.0.0.3")
}

func TestRepliesLeaveFromTheAddressThatWasDialled(t *testing.T) {
	if inOwnNetwork(t) {
		setAddress(t, "192.0.2.1/24")
		wantRepliesFrom(t, "192.0.2.7", "127.0.0.1", "192.0.2.1")
	}
}

func TestAClientGoesOnWhenItsMachineGetsANewAddress(t *testing.T) {
	if !inOwnNetwork(t) {
		return
	}
	eachKind(t, func(t *testing.T, open opener) {
		setAddress(t, "192.0.2.200/24")
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		client, to := dialAt(t, open, server, "192.0.2.7")
		setAddress(t, "192.0.2.1/25")
		client.Send(0, to, nil) // this one may be lost
		client.Send(0, to, nil)
		_, from := await(t, server, buf)
		server.SendBatch(0, []transport.Datagram{{From: server.Dialled(), To: from}})
		await(t, client, buf)
		if from.Addr().String() != "192.0.2.1" {
			t.Errorf("the client is at %v", from)
		}
	})
}
