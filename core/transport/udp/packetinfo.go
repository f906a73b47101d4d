package udp

import (
	"net/netip"
	"unsafe"
)

// A socket that listens on all of a machine's addresses uses the control messages IP_PKTINFO and IPV6_PKTINFO to
// learn which address a datagram came to, and to choose which one a reply leaves from. Their layouts, packetInfo4
// and packetInfo6, differ by system.

// A packetInfo has room for either message.
type packetInfo struct {
	six  packetInfo6
	four packetInfo4
}

func bytesOf[T any](value *T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(value)), unsafe.Sizeof(*value))
}

// localIPOf returns the destination address from a received datagram's control message, if it has one.
func localIPOf(control []byte) netip.Addr {
	var p packetInfo
	copy(bytesOf(&p.six), control)
	if six := p.six.destination(); six.IsValid() {
		return six.Unmap()
	}
	copy(bytesOf(&p.four), control)
	return p.four.destination()
}

// sendFrom returns the control message that sets a datagram's source address, or nil for a zero address. A
// dual-stack socket takes IPv4's message for an IPv4 datagram.
func (p *packetInfo) sendFrom(source netip.Addr) []byte {
	switch {
	case source.Is4():
		p.four.setSource(source.As4())
		return bytesOf(&p.four)
	case source.Is6():
		p.six.setSource(source.As16())
		return bytesOf(&p.six)
	default:
		return nil
	}
}
