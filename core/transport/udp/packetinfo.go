package udp

import (
	"net/netip"
	"unsafe"
)

// A socket that listens on all of a machine's addresses uses the control message IP_PKTINFO to learn which
// address a datagram came to, and to choose which one a reply leaves from. Its layout, packetInfo, differs by system.

func (p *packetInfo) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
}

// localIPOf returns the destination address from a received datagram's control message, if it has one.
func localIPOf(control []byte) netip.Addr {
	if len(control) == 0 {
		return netip.Addr{}
	}
	var p packetInfo
	copy(p.bytes(), control)
	return p.destination()
}

// sendFrom returns the control message that sets a datagram's source address, or nil for a zero address.
func (p *packetInfo) sendFrom(source netip.Addr) []byte {
	if !source.Is4() {
		return nil
	}
	p.setSource(source.As4())
	return p.bytes()
}
