//go:build !linux && !darwin && !windows

package udp

import "net/netip"

// These systems have no IP_PKTINFO, and choose the source address of a reply themselves.
type packetInfo struct{}

func enablePacketInfo(uintptr) error        { return nil }
func (*packetInfo) destination() netip.Addr { return netip.Addr{} }
func (*packetInfo) setSource([4]byte)       {}
