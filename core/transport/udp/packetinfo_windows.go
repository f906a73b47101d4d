package udp

import (
	"net/netip"
	"os"
	"unsafe"

	"golang.org/x/sys/windows"
)

type packetInfo struct {
	header windows.WSACMSGHDR
	windows.IN_PKTINFO
}

func enablePacketInfo(socket uintptr) error {
	return os.NewSyscallError("setsockopt", windows.SetsockoptInt(windows.Handle(socket), windows.IPPROTO_IP, windows.IP_PKTINFO, 1))
}

func (p *packetInfo) destination() netip.Addr {
	if p.header.Level != windows.IPPROTO_IP || p.header.Type != windows.IP_PKTINFO {
		return netip.Addr{}
	}
	return netip.AddrFrom4(p.Addr)
}

func (p *packetInfo) setSource(source [4]byte) {
	p.header = windows.WSACMSGHDR{Len: unsafe.Sizeof(*p), Level: windows.IPPROTO_IP, Type: windows.IP_PKTINFO}
	p.Addr = source
}
