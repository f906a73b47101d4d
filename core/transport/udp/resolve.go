package udp

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
)

// A lookupFunc has the shape of net.Resolver.LookupNetIP.
type lookupFunc func(ctx context.Context, network, host string) ([]netip.Addr, error)

// resolve turns HOST:PORT into an IPv4 address. An empty host gives the unspecified one.
func resolve(ctx context.Context, lookup lookupFunc, hostport string) (netip.AddrPort, error) {
	all, err := resolveAll(ctx, lookup, hostport)
	if err != nil {
		return netip.AddrPort{}, err
	}
	return all[0], nil
}

// resolveAll is resolve for every IPv4 address of a name. Unless it fails, there is at least one.
func resolveAll(ctx context.Context, lookup lookupFunc, hostport string) ([]netip.AddrPort, error) {
	host, portText, err := net.SplitHostPort(hostport)
	if err != nil {
		if ip, err := netip.ParseAddr(strings.Trim(hostport, "[]")); err == nil && ip.Is6() {
			return nil, ErrIPv6
		}
		return nil, ErrBadAddress
	}
	port, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return nil, ErrBadPort
	}
	candidates, err := addresses(ctx, lookup, host)
	if err != nil {
		return nil, err
	}
	var all []netip.AddrPort
	for _, ip := range candidates {
		if ip.Unmap().Is4() {
			all = append(all, netip.AddrPortFrom(ip.Unmap(), uint16(port)))
		}
	}
	if len(all) == 0 {
		return nil, ErrIPv6
	}
	return all, nil
}

func addresses(ctx context.Context, lookup lookupFunc, host string) ([]netip.Addr, error) {
	if host == "" {
		return []netip.Addr{netip.IPv4Unspecified()}, nil
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	// Asking for both families tells a name that has only IPv6 from one that does not exist.
	found, err := lookup(ctx, "ip", host)
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return nil, ErrUnknownName
	}
	if err != nil {
		return nil, fmt.Errorf("cannot look up the host name: %w", err)
	}
	return found, nil
}
