//go:build cgo

package enet

import (
	"encoding/binary"
	"hash/crc32"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/transport"
)

// A path is the pair of addresses between which datagrams travel. local is set only if the socket listens on several.
type path struct {
	remote netip.AddrPort
	local  netip.Addr
}

// Where the fields of a bridge_path start, and its size. Its remote is an IP address of 16 bytes, a port and a zone.
const (
	portOffset        = 16
	zoneOffset        = 18
	localOffset       = 20
	networkOffset     = 36
	headerBytesOffset = 38
	pathBytes         = 40
)

// A pathCodec converts between a path and a bridge_path. The zero value is ready to use.
type pathCodec struct {
	// zones numbers the zones of link-local addresses, from 1. There is one for each interface of this machine.
	zones  []string
	packed [pathBytes]byte
}

// pack returns a bridge_path, which is valid until the next call. Only a request to connect needs its network.
func (c *pathCodec) pack(p path, isRequest bool) []byte {
	remote := p.remote.Addr()
	var network uint16
	if isRequest {
		*(*[16]byte)(c.packed[:]) = transport.Network(remote).Addr().As16()
		network = uint16(crc32.ChecksumIEEE(c.packed[:16]))
	}
	*(*[16]byte)(c.packed[:]) = remote.As16()
	binary.NativeEndian.PutUint16(c.packed[portOffset:], p.remote.Port())
	binary.NativeEndian.PutUint16(c.packed[zoneOffset:], c.zoneNumber(remote.Zone()))
	*(*[16]byte)(c.packed[localOffset:]) = p.local.As16()
	binary.NativeEndian.PutUint16(c.packed[networkOffset:], network)
	binary.NativeEndian.PutUint16(c.packed[headerBytesOffset:], uint16(transport.HeaderBytes(remote)))
	return c.packed[:]
}

func (c *pathCodec) zoneNumber(zone string) uint16 {
	if zone == "" {
		return 0
	}
	if !slices.Contains(c.zones, zone) {
		c.zones = append(c.zones, zone)
	}
	return uint16(slices.Index(c.zones, zone) + 1)
}

// unpack reads the bridge_path at the start of a payload.
func (c *pathCodec) unpack(payload []byte) path {
	remote := netip.AddrFrom16([16]byte(payload)).Unmap()
	if zone := binary.NativeEndian.Uint16(payload[zoneOffset:]); zone != 0 {
		remote = remote.WithZone(c.zones[zone-1])
	}
	p := path{remote: netip.AddrPortFrom(remote, binary.NativeEndian.Uint16(payload[portOffset:]))}
	if local := [16]byte(payload[localOffset:]); local != [16]byte{} {
		p.local = netip.AddrFrom16(local).Unmap()
	}
	return p
}
