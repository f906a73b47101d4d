package udp

import (
	"encoding/binary"
	"net/netip"
	"unsafe"

	"golang.org/x/sys/unix"
)

// A rawAddress is the kernel's address for either family. IPv4's is the shorter, and starts with the same fields.
type rawAddress unix.RawSockaddrInet6

func (a *rawAddress) four() *unix.RawSockaddrInet4 {
	return (*unix.RawSockaddrInet4)(unsafe.Pointer(a))
}

// set writes an address for a socket of the given family. An IPv6 socket takes an IPv4 address in its mapped form.
func (a *rawAddress) set(family uint16, to netip.AddrPort) {
	*a = rawAddress{Family: family, Port: swapPort(to.Port())}
	if family == unix.AF_INET {
		a.four().Addr = to.Addr().As4()
		return
	}
	a.Addr = to.Addr().As16()
	a.Scope_id = zones.index(to.Addr().Zone())
}

func (a *rawAddress) get() netip.AddrPort {
	if a.Family == unix.AF_INET {
		return netip.AddrPortFrom(netip.AddrFrom4(a.four().Addr), swapPort(a.Port))
	}
	ip := netip.AddrFrom16(a.Addr).Unmap()
	if a.Scope_id != 0 {
		ip = ip.WithZone(zones.name(a.Scope_id))
	}
	return netip.AddrPortFrom(ip, swapPort(a.Port))
}

// swapPort converts a port between this machine's byte order and the network's.
func swapPort(port uint16) uint16 {
	var b [2]byte
	binary.BigEndian.PutUint16(b[:], port)
	return binary.NativeEndian.Uint16(b[:])
}

func sockaddr(addr netip.AddrPort) unix.Sockaddr {
	if addr.Addr().Is4() {
		return &unix.SockaddrInet4{Addr: addr.Addr().As4(), Port: int(addr.Port())}
	}
	return &unix.SockaddrInet6{Addr: addr.Addr().As16(), Port: int(addr.Port()), ZoneId: zones.index(addr.Addr().Zone())}
}

func portOf(name unix.Sockaddr) uint16 {
	if four, ok := name.(*unix.SockaddrInet4); ok {
		return uint16(four.Port)
	}
	return uint16(name.(*unix.SockaddrInet6).Port)
}
