package udp

import (
	"net/netip"
	"unsafe"
)

// A socket on every address of a machine learns which of them a datagram came to, and chooses which one a
// datagram leaves from, by the control message IP_PKTINFO. Each system lays out its packetInfo in its own way.

func (p *packetInfo) bytes() []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(p)), unsafe.Sizeof(*p))
}

// dialledAddress reads the control message that came with a datagram, if one did.
func dialledAddress(control []byte) netip.Addr {
	if len(control) == 0 {
		return netip.Addr{}
	}
	var p packetInfo
	copy(p.bytes(), control)
	return p.destination()
}

// sendFrom returns the control message that sends a datagram from an address, which is empty for no address.
func (p *packetInfo) sendFrom(source netip.Addr) []byte {
	if !source.Is4() {
		return nil
	}
	p.setSource(source.As4())
	return p.bytes()
}
