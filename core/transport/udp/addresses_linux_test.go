package udp

import (
	"net"
	"net/netip"
	"os"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netnstest"
)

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
			replies = append(replies, transport.Datagram{From: server.LocalIP(), To: from, Data: []byte(ip)})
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
	wantRepliesFrom(t, "127.0.0.2", "::1", "127.0.0.1", "127.0.0.3")
}

func TestRepliesLeaveFromTheAddressThatWasDialled(t *testing.T) {
	if netnstest.Enter(t) {
		netnstest.SetAddress(t, "192.0.2.1/24")
		netnstest.IP(t, "address add 2001:db8::1/128 dev lo nodad", "route add local 2001:db8::/64 dev lo src 2001:db8::1",
			"address add fe80::1/64 dev lo nodad")
		check(t, os.WriteFile("/proc/sys/net/ipv6/ip_nonlocal_bind", []byte("1"), 0))
		wantRepliesFrom(t, "192.0.2.7", "2001:db8::7", "127.0.0.1", "fe80::1%lo", "192.0.2.1", "2001:db8::1")
	}
}

func TestAClientGoesOnWhenItsMachineGetsANewAddress(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	eachKind(t, func(t *testing.T, open opener) {
		netnstest.SetAddress(t, "192.0.2.200/24")
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		client, to := dialAt(t, open, server, "192.0.2.7")
		netnstest.SetAddress(t, "192.0.2.1/25")
		client.Send(0, to, nil) // this one may be lost
		client.Send(0, to, nil)
		_, from := await(t, server, buf)
		server.SendBatch(0, []transport.Datagram{{From: server.LocalIP(), To: from}})
		await(t, client, buf)
		if from.Addr().String() != "192.0.2.1" {
			t.Errorf("the client is at %v", from)
		}
	})
}

func TestAnIPv6ClientGoesOnWhenItsMachineGetsANewAddress(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	machine := netnstest.NewLAN(t, "2001:db8::1/64").Machine()
	eachKind(t, func(t *testing.T, open opener) {
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		var client *Socket
		var err error
		machine.Do(func() {
			netnstest.IP(t, "address flush dev eth0", "address add 2001:db8::2/64 dev eth0 nodad")
			client, err = connect(open, netip.AddrPortFrom(netip.MustParseAddr("2001:db8::1"), server.Addr().Port()))
			netnstest.IP(t, "address flush dev eth0", "address add 2001:db8::3/64 dev eth0 nodad")
		})
		check(t, err)
		defer client.Close()
		client.Send(0, client.remote, nil)
		_, from := await(t, server, buf)
		server.Send(0, from, nil)
		await(t, client, buf)
		if from.Addr().String() != "2001:db8::3" {
			t.Errorf("the client is at %v", from)
		}
	})
}

func TestAZoneMayBeAnInterfacesNumber(t *testing.T) {
	if addr, err := resolve(t.Context(), lookup, "[fe80::1%1]:7"); err != nil || addr.String() != "[fe80::1%lo]:7" {
		t.Errorf("got %v, %v", addr, err)
	}
}

func TestAnExplicitIPv4WildcardLeavesIPv6Alone(t *testing.T) {
	eachKind(t, func(t *testing.T, open opener) {
		server, _ := pairAt(t, open, "0.0.0.0:0")
		beside, err := listen(open, netip.AddrPortFrom(netip.IPv6Loopback(), server.Addr().Port()).String())
		check(t, err)
		beside.Close()
		if server.Addr().Addr() != netip.IPv4Unspecified() {
			t.Errorf("the server is at %v", server.Addr())
		}
	})
}

func TestAMachineWithNoIPv6ListensOnIPv4(t *testing.T) {
	onlyIPv4 := func(o options) (systemSocket, netip.AddrPort, error) {
		if !isIPv4(o.local) {
			return nil, netip.AddrPort{}, syscall.EAFNOSUPPORT
		}
		return openNative(o)
	}
	server, client := pairAt(t, onlyIPv4, ":0")
	client.Send(0, client.remote, nil)
	await(t, server, nil)
	if _, err := listen(onlyIPv4, "[::1]:0"); err == nil || server.Addr().Addr() != netip.IPv4Unspecified() {
		t.Errorf("the server is at %v, and one on IPv6's loopback gave %v", server.Addr(), err)
	}
}

func TestABroadcastCanBeAnswered(t *testing.T) {
	if !netnstest.Enter(t) {
		return
	}
	machine := netnstest.NewLAN(t, "192.0.2.1/24", "fe80::1/64").Machine("192.0.2.2/24", "fe80::2/64")
	eachKind(t, func(t *testing.T, open opener) {
		server, buf := listenEverywhere(t, open), make([]byte, 16)
		for _, everyone := range []string{"192.0.2.255", "ff02::1"} {
			var client *net.UDPConn
			var err error
			machine.Do(func() {
				client, err = net.ListenUDP("udp", nil)
				if err == nil {
					_, err = client.WriteToUDPAddrPort(nil, netip.AddrPortFrom(netip.MustParseAddr(everyone), server.Addr().Port()))
				}
			})
			check(t, err)
			defer client.Close()
			_, from := await(t, server, buf)
			server.SendBatch(0, []transport.Datagram{{From: server.LocalIP(), To: from, Data: []byte("here")}})
			check(t, client.SetDeadline(time.Now().Add(10*time.Second)))
			_, err = client.Read(buf)
			check(t, err)
		}
	})
}
