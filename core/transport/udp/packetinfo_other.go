//go:build !linux && !darwin && !windows

package udp

import "net/netip"

// These systems choose the source address of a reply themselves.
type (
	packetInfo4 struct{}
	packetInfo6 struct{}
)

func enablePacketInfo(uintptr, bool) error   { return nil }
func (*packetInfo4) destination() netip.Addr { return netip.Addr{} }
func (*packetInfo6) destination() netip.Addr { return netip.Addr{} }
func (*packetInfo4) setSource([4]byte)       {}
func (*packetInfo6) setSource([16]byte)      {}
