// Package lan owns finding servers on the local network. A scan broadcasts a probe to one well-known port, which all
// the servers of a machine share. Each replies from its game's port, and is then asked for its status there.
//
// Its API is not stable: only other parts of Salient should import it.
package lan

import (
	"bytes"
	"net"
	"net/netip"
	"slices"

	"github.com/salient-net/salient/core/transport"
)

// Port is the UDP port to which probes go.
const Port = 29417

// Both datagrams start like a status query: a prefix, a kind, a version and a nonce. A reply adds the server's id.
const (
	probePrefix = "\xff\xff\xff\xffSALP\x01"
	replyPrefix = "\xff\xff\xff\xffSALH\x01"
	// A probe is padded, so that the replies of many servers together are smaller than it.
	probeBytes = transport.MaxDatagram
)

// A nonce ties replies to a scan. A serverID is random, and tells a server that was found at two addresses from
// two servers.
type (
	nonce    [8]byte
	serverID [8]byte
)

// allNodes is IPv6's counterpart of a broadcast. No router forwards it.
var allNodes = netip.MustParseAddr("ff02::1")

func encodeProbe(n nonce) []byte {
	probe := make([]byte, probeBytes)
	copy(probe, probePrefix+string(n[:]))
	return probe
}

func decodeProbe(datagram []byte) (n nonce, ok bool) {
	rest, ok := bytes.CutPrefix(datagram, []byte(probePrefix))
	if !ok || len(datagram) < probeBytes {
		return n, false
	}
	return nonce(rest), true
}

func encodeReply(n nonce, id serverID) []byte { return slices.Concat([]byte(replyPrefix), n[:], id[:]) }

func decodeReply(datagram []byte, n nonce) (id serverID, ok bool) {
	rest, ok := bytes.CutPrefix(datagram, []byte(replyPrefix+string(n[:])))
	if !ok || len(rest) < len(id) {
		return id, false
	}
	return serverID(rest), true
}

// A subnet is one of this machine's addresses, with the prefix of its link.
type subnet struct {
	prefix netip.Prefix
	device net.Interface
}

// subnets lists those of the interfaces that are up.
func subnets() (all []subnet, err error) {
	devices, err := net.Interfaces()
	if err != nil {
		return nil, err
	}
	for _, device := range devices {
		if device.Flags&net.FlagUp == 0 {
			continue
		}
		addresses, _ := device.Addrs() // an interface that has just gone has none
		for _, address := range addresses {
			if prefix, err := netip.ParsePrefix(address.String()); err == nil {
				all = append(all, subnet{prefix, device})
			}
		}
	}
	return all, nil
}

// isOnLink reports whether an address is reached from this one with no router.
func (s subnet) isOnLink(addr netip.Addr) bool {
	if addr.Zone() != "" {
		return s.prefix.Addr().Is6() && addr.Zone() == s.device.Name
	}
	return s.prefix.Contains(addr)
}
