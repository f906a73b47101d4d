//go:build linux || darwin

package udp

import (
	"cmp"
	"net/netip"
	"os"

	"golang.org/x/sys/unix"
)

type packetInfo struct {
	header unix.Cmsghdr
	unix.Inet4Pktinfo
}

func enablePacketInfo(socket uintptr) error {
	return os.NewSyscallError("setsockopt", unix.SetsockoptInt(int(socket), unix.IPPROTO_IP, unix.IP_PKTINFO, 1))
}

func (p *packetInfo) destination() netip.Addr {
	if p.header.Level != unix.IPPROTO_IP || p.header.Type != unix.IP_PKTINFO {
		return netip.Addr{}
	}
	// Spec_dst is an address of the machine even for a broadcast, but only Linux sets it.
	return netip.AddrFrom4(cmp.Or(p.Spec_dst, p.Addr))
}

func (p *packetInfo) setSource(source [4]byte) {
	p.header.Level = unix.IPPROTO_IP
	p.header.Type = unix.IP_PKTINFO
	p.header.SetLen(unix.CmsgLen(unix.SizeofInet4Pktinfo))
	p.Spec_dst = source
}
