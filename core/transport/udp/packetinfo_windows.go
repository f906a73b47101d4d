package udp

import (
	"net/netip"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

type packetInfo4 struct {
	header windows.WSACMSGHDR
	windows.IN_PKTINFO
}

type packetInfo6 struct {
	header windows.WSACMSGHDR
	windows.IN6_PKTINFO
}

func enablePacketInfo(socket uintptr, dualStack bool) error {
	err := windows.SetsockoptInt(windows.Handle(socket), windows.IPPROTO_IP, windows.IP_PKTINFO, 1)
	if dualStack {
		// IPv4's option fails here on a machine that has IPv4 turned off.
		err = windows.SetsockoptInt(windows.Handle(socket), windows.IPPROTO_IPV6, windows.IPV6_PKTINFO, 1)
	}
	return os.NewSyscallError("setsockopt", err)
}

func (p *packetInfo4) destination() netip.Addr {
	if p.header.Level != windows.IPPROTO_IP || p.header.Type != windows.IP_PKTINFO {
		return netip.Addr{}
	}
	return netip.AddrFrom4(p.Addr)
}

func (p *packetInfo4) setSource(source [4]byte) {
	p.header = windows.WSACMSGHDR{Len: unsafe.Sizeof(*p), Level: windows.IPPROTO_IP, Type: windows.IP_PKTINFO}
	p.Addr = source
}

func (p *packetInfo6) destination() netip.Addr {
	if p.header.Level != windows.IPPROTO_IPV6 || p.header.Type != windows.IPV6_PKTINFO {
		return netip.Addr{}
	}
	return netip.AddrFrom16(p.Addr)
}

func (p *packetInfo6) setSource(source [16]byte) {
	length := unsafe.Sizeof(p.header) + unsafe.Sizeof(p.IN6_PKTINFO)
	p.header = windows.WSACMSGHDR{Len: length, Level: windows.IPPROTO_IPV6, Type: windows.IPV6_PKTINFO}
	p.Addr = source
}
