package voice

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/udp"
)

// lookupTimeout bounds the look-up of a name.
const lookupTimeout = 5 * time.Second

// Reopen returns a RelayConfig.Listen that gives a socket which is open already, and later opens its address again.
func Reopen(first *udp.Socket) func() (transport.Socket, error) {
	address := first.Addr().String()
	return func() (transport.Socket, error) {
		socket := first
		first = nil
		if socket != nil {
			return socket, nil
		}
		socket, err := udp.Listen(address)
		if err != nil {
			return nil, err
		}
		return socket, nil
	}
}

// DialUDP returns an UplinkConfig.Dial for a relay's HOST:PORT, and for the [HOST]:PORT at which players reach it. It
// looks both up at each attempt, so that a relay may move.
func DialUDP(relay, public string) func() (Destination, error) {
	if host, port, _ := net.SplitHostPort(public); host == "" && port != "" {
		relayHost, _, _ := net.SplitHostPort(relay)
		public = net.JoinHostPort(relayHost, port)
	} else if public == "" {
		public = relay
	}
	return func() (Destination, error) {
		found, err := ResolvePublic(public)
		if err != nil {
			return Destination{}, err
		}
		ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
		defer cancel()
		socket, addr, err := udp.DialAny(ctx, relay, netip.AddrPort{})
		return Destination{Socket: socket, Addr: addr, Public: found}, err
	}
}

// ResolvePublic turns [HOST]:PORT into what players are told, so that they need no look-up. A host that is empty,
// unspecified or on loopback gives no address, and players then use the one at which they reached the game.
func ResolvePublic(hostport string) (public wire.VoiceRelay, err error) {
	host, portText, err := net.SplitHostPort(hostport)
	if err != nil {
		return public, udp.ErrBadAddress
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return public, udp.ErrBadPort
	}
	public.Port = uint16(port)
	if host == "" {
		return public, nil
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	defer cancel()
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return public, fmt.Errorf("the voice relay's address: %w", err)
	}
	for _, ip := range found {
		ip = ip.Unmap()
		switch {
		case ip.IsLoopback() || ip.IsUnspecified():
		case ip.Is4() && !public.IPv4.IsValid():
			public.IPv4 = ip
		case ip.Is6() && !public.IPv6.IsValid():
			public.IPv6 = ip.WithZone("")
		}
	}
	return public, nil
}
