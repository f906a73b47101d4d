//go:build linux || darwin

package udp

import (
	"cmp"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

type packetInfo4 struct {
	header unix.Cmsghdr
	unix.Inet4Pktinfo
}

type packetInfo6 struct {
	header unix.Cmsghdr
	unix.Inet6Pktinfo
}

func enablePacketInfo(socket uintptr, dualStack bool) error {
	level, option := unix.IPPROTO_IP, unix.IP_PKTINFO
	if dualStack { // this one reports IPv4's addresses too
		level, option = unix.IPPROTO_IPV6, unix.IPV6_RECVPKTINFO
	}
	return os.NewSyscallError("setsockopt", unix.SetsockoptInt(int(socket), level, option, 1))
}

func (p *packetInfo4) destination() netip.Addr {
	if p.header.Level != unix.IPPROTO_IP || p.header.Type != unix.IP_PKTINFO {
		return netip.Addr{}
	}
	// Spec_dst is an address of the machine even for a broadcast, but only Linux sets it.
	return netip.AddrFrom4(cmp.Or(p.Spec_dst, p.Addr))
}

func (p *packetInfo4) setSource(source [4]byte) {
	p.header.Level = unix.IPPROTO_IP
	p.header.Type = unix.IP_PKTINFO
	p.header.SetLen(unix.CmsgLen(unix.SizeofInet4Pktinfo))
	p.Spec_dst = source
}

func (p *packetInfo6) destination() netip.Addr {
	if p.header.Level != unix.IPPROTO_IPV6 || p.header.Type != unix.IPV6_PKTINFO {
		return netip.Addr{}
	}
	return netip.AddrFrom16(p.Addr)
}

func (p *packetInfo6) setSource(source [16]byte) {
	p.header.Level = unix.IPPROTO_IPV6
	p.header.Type = unix.IPV6_PKTINFO
	p.header.SetLen(unix.CmsgLen(unix.SizeofInet6Pktinfo))
	p.Addr = source
}
