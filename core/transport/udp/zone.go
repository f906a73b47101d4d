package udp

import (
	"net"
	"net/netip"
	"strconv"
	"sync"
)

// A link-local IPv6 address has a zone: the interface whose link it is on. The system knows an interface by
// its index, and this package, like package net, by its name.

// zones remembers the interfaces that have been looked up, as a look-up takes several system calls.
var zones = zoneTable{names: map[uint32]string{}, indexes: map[string]uint32{}}

type zoneTable struct {
	mu      sync.Mutex
	names   map[uint32]string
	indexes map[string]uint32
}

// name returns an interface's name, or its index as text if it has none. Index 0 is no zone.
func (z *zoneTable) name(index uint32) string {
	if index == 0 {
		return ""
	}
	z.mu.Lock()
	defer z.mu.Unlock()
	name, known := z.names[index]
	if !known {
		name = strconv.FormatUint(uint64(index), 10)
		if found, err := net.InterfaceByIndex(int(index)); err == nil {
			name = found.Name
		}
		z.names[index] = name
	}
	z.indexes[name] = index
	return name
}

// index is the reverse of name. It gives 0 for an interface that does not exist.
func (z *zoneTable) index(name string) uint32 {
	if name == "" {
		return 0
	}
	z.mu.Lock()
	defer z.mu.Unlock()
	if z.indexes[name] == 0 {
		z.indexes[name] = lookUpInterface(name)
	}
	return z.indexes[name]
}

// lookUpInterface takes a name or an index, and returns the index, or 0.
func lookUpInterface(zone string) uint32 {
	if found, err := net.InterfaceByName(zone); err == nil {
		return uint32(found.Index)
	}
	index, err := strconv.ParseUint(zone, 10, 31)
	if err != nil {
		return 0
	}
	return uint32(index)
}

// normalizeZone gives an address the zone with which datagrams from it will arrive.
func normalizeZone(ip netip.Addr) (netip.Addr, error) {
	if !ip.Is6() || !ip.IsLinkLocalUnicast() {
		return ip.WithZone(""), nil
	}
	index := lookUpInterface(ip.Zone())
	if index == 0 {
		return ip, ErrBadZone
	}
	return ip.WithZone(zones.name(index)), nil
}
