package lan

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salient-net/salient/core/transport/query"
)

const (
	// Wi-Fi does not resend a lost broadcast, so a probe is sent several times.
	probeRounds   = 3
	probeInterval = 250 * time.Millisecond
	// askTimeout is how long all the servers that replied get to give their status.
	askTimeout = 3 * time.Second
	// maxAsking is how many of them are asked at once.
	maxAsking = 32

	maxServers            = 256
	maxAddressesPerServer = 8
)

// Scan returns the servers on this machine's links, each once, in the order of their names and with no rosters. If
// game is not empty, it leaves out those of other games. It takes about a second.
func Scan(ctx context.Context, game string) ([]query.Answer, error) {
	replied, err := discover(ctx)
	if err != nil {
		return nil, fmt.Errorf("scan the local network: %w", err)
	}
	answers := askAll(ctx, replied)
	answers = slices.DeleteFunc(answers, func(a query.Answer) bool { return !a.Addr.IsValid() || game != "" && a.Status.Game != game })
	slices.SortFunc(answers, func(a, b query.Answer) int {
		return cmp.Or(strings.Compare(a.Status.Name, b.Status.Name), a.Addr.Compare(b.Addr))
	})
	return answers, nil
}

// A discovery collects the replies to one scan's probes.
type discovery struct {
	nonce   nonce
	subnets []subnet

	mu      sync.Mutex
	servers map[serverID][]netip.AddrPort
}

// discover returns the addresses from which each server replied.
func discover(ctx context.Context) (_ map[serverID][]netip.AddrPort, err error) {
	d := &discovery{servers: map[serverID][]netip.AddrPort{}}
	_, _ = rand.Read(d.nonce[:]) // never fails
	d.subnets, err = subnets()
	if err != nil {
		return nil, err
	}
	var four, six []netip.AddrPort
	for _, s := range d.subnets {
		switch to, ok := s.everyone(); {
		case ok && to.Is4():
			four = append(four, netip.AddrPortFrom(to, Port))
		case ok:
			six = append(six, netip.AddrPortFrom(to, Port))
		}
	}
	var sixErr error
	var both sync.WaitGroup
	both.Go(func() { sixErr = d.probe(ctx, "udp6", six) })
	err = d.probe(ctx, "udp4", four)
	both.Wait()
	if err != nil && sixErr != nil {
		return nil, err
	}
	return d.servers, nil
}

// everyone returns the address that reaches all of a subnet, if it has one. Loopback's finds this machine's own
// servers while it is on no network.
func (s subnet) everyone() (_ netip.Addr, ok bool) {
	own := s.prefix.Addr()
	if own.Is6() {
		return allNodes.WithZone(s.device.Name), own.IsLinkLocalUnicast() && s.device.Flags&net.FlagMulticast != 0
	}
	ip := own.As4()
	hostBits := uint32(1<<32-1) >> s.prefix.Bits()
	binary.BigEndian.PutUint32(ip[:], binary.BigEndian.Uint32(ip[:])|hostBits)
	return netip.AddrFrom4(ip), hostBits > 1 && s.device.Flags&(net.FlagBroadcast|net.FlagLoopback) != 0
}

var errNoNetwork = errors.New("this machine is on no network")

// probe sends one family's probes, and takes the replies. It fails if it could send none.
func (d *discovery) probe(ctx context.Context, network string, targets []netip.AddrPort) error {
	if len(targets) == 0 {
		return errNoNetwork
	}
	conn, err := net.ListenUDP(network, nil)
	if err != nil {
		return err
	}
	var reader sync.WaitGroup
	reader.Go(func() { readAll(conn, d.handle) })
	defer reader.Wait()
	defer conn.Close()
	sent := false
	for range probeRounds {
		for _, to := range targets {
			_, err = conn.WriteToUDPAddrPort(encodeProbe(d.nonce), to)
			sent = sent || err == nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(probeInterval):
		}
	}
	if sent {
		return nil
	}
	return err
}

// handle ignores a reply from beyond the link, or a forged one could make a scan send queries to anyone.
func (d *discovery) handle(from netip.AddrPort, datagram []byte) {
	id, ok := decodeReply(datagram, d.nonce)
	if !ok || !slices.ContainsFunc(d.subnets, func(s subnet) bool { return s.isOnLink(from.Addr()) }) {
		return
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	known := d.servers[id]
	hasRoom := len(known) < maxAddressesPerServer && (known != nil || len(d.servers) < maxServers)
	if hasRoom && !slices.Contains(known, from) {
		d.servers[id] = append(known, from)
	}
}

// askAll returns an answer for each server, which is zero if it gave none.
func askAll(ctx context.Context, servers map[serverID][]netip.AddrPort) []query.Answer {
	ctx, cancel := context.WithTimeout(ctx, askTimeout)
	defer cancel()
	answers := make([]query.Answer, len(servers))
	turns := make(chan struct{}, maxAsking)
	var asking sync.WaitGroup
	i := 0
	for _, addresses := range servers {
		answer := &answers[i]
		i++
		turns <- struct{}{}
		asking.Go(func() {
			*answer, _ = query.Ping(ctx, bestFirst(addresses))
			<-turns
		})
	}
	asking.Wait()
	return answers
}

// bestFirst lists a server's addresses with commas. IPv4 comes first, as a player can pass it on: a link-local address
// names an interface of this machine. Loopback comes last for the same reason.
func bestFirst(addresses []netip.AddrPort) string {
	var others, loopback []string
	for _, address := range slices.SortedFunc(slices.Values(addresses), netip.AddrPort.Compare) {
		if address.Addr().IsLoopback() {
			loopback = append(loopback, address.String())
		} else {
			others = append(others, address.String())
		}
	}
	return strings.Join(append(others, loopback...), ",")
}
