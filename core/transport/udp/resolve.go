package udp

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"
)

// A lookupFunc has the shape of net.Resolver.LookupNetIP.
type lookupFunc func(ctx context.Context, network, host string) ([]netip.Addr, error)

// Split checks the form of HOST:PORT, and looks nothing up. It allows an empty host, and port 0.
func Split(hostport string) (host string, port uint16, err error) {
	host, portText, err := net.SplitHostPort(hostport)
	if err != nil {
		if strings.Count(hostport, ":") > 1 && !strings.Contains(hostport, "/") {
			return "", 0, fmt.Errorf("%w: write an IPv6 address in brackets, as in [2001:db8::7]:7777", ErrBadAddress)
		}
		return "", 0, ErrBadAddress
	}
	number, err := strconv.ParseUint(portText, 10, 16)
	if err != nil {
		return "", 0, ErrBadPort
	}
	return host, uint16(number), nil
}

// resolve turns HOST:PORT into one address. For a name that has both families it is an IPv4 one, which more
// networks reach. An empty host gives IPv6's unspecified address.
func resolve(ctx context.Context, lookup lookupFunc, hostport string) (netip.AddrPort, error) {
	all, err := resolveAll(ctx, lookup, hostport)
	if err != nil {
		return netip.AddrPort{}, err
	}
	return all[max(slices.IndexFunc(all, isIPv4), 0)], nil
}

func isIPv4(addr netip.AddrPort) bool { return addr.Addr().Is4() }

// resolveList is resolveAll for each of a list, with commas. It fails only if all do.
func resolveList(ctx context.Context, lookup lookupFunc, list string) (all []netip.AddrPort, err error) {
	for _, hostport := range strings.SplitN(list, ",", maxAddresses) {
		found, failure := resolveAll(ctx, lookup, strings.TrimSpace(hostport))
		all = append(all, found...)
		err = cmp.Or(err, failure)
	}
	if len(all) == 0 {
		return nil, err
	}
	return all, nil
}

// resolveAll returns every address of a name, in the system's order of preference. Unless it fails, there is
// at least one.
func resolveAll(ctx context.Context, lookup lookupFunc, hostport string) ([]netip.AddrPort, error) {
	host, port, err := Split(hostport)
	if err != nil {
		return nil, err
	}
	candidates, err := addresses(ctx, lookup, host)
	if err != nil {
		return nil, err
	}
	var all []netip.AddrPort
	err = ErrUnknownName
	for _, ip := range candidates {
		ip, err = normalizeZone(ip.Unmap())
		if err == nil {
			all = append(all, netip.AddrPortFrom(ip, port))
		}
	}
	if len(all) == 0 {
		return nil, err
	}
	return all, nil
}

func addresses(ctx context.Context, lookup lookupFunc, host string) ([]netip.Addr, error) {
	if host == "" {
		return []netip.Addr{netip.IPv6Unspecified()}, nil
	}
	if ip, err := netip.ParseAddr(host); err == nil {
		return []netip.Addr{ip}, nil
	}
	found, err := lookup(ctx, "ip", host)
	if dns, ok := errors.AsType[*net.DNSError](err); ok && dns.IsNotFound {
		return nil, ErrUnknownName
	}
	if err != nil {
		return nil, fmt.Errorf("cannot look up the host name: %w", err)
	}
	return found, nil
}
