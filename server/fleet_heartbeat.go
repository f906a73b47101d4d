package server

import (
	"cmp"
	"crypto/ed25519"
	"net"
	"slices"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/settings"
)

// A heartbeatSource adapts a process to heartbeat.Server.
type heartbeatSource struct{ *process }

func (h heartbeatSource) State() lobbyclient.State {
	switch {
	case h.server.Status().Draining:
		return lobbyclient.Draining
	case h.pod != nil:
		return h.pod.State()
	}
	return lobbyclient.Open
}

func (h heartbeatSource) Heartbeat() lobbyclient.Heartbeat {
	s := h.server
	status := s.Status()
	search := h.search(status.Mode)
	s.mu.Lock()
	census := s.session.TakeCensus(s.now())
	s.mu.Unlock()
	beat := lobbyclient.Heartbeat{
		Name: status.Name, Key: s.key, Region: search.Region, Mode: search.Mode, Map: wire.Printable(status.Map),
		Version: search.Version, GameName: h.gameName(), Locked: status.Locked, Voice: h.hasVoice(),
		Capacity: census.Capacity, VIPSeats: max(status.Slots-census.Capacity, 0), Queued: census.Queued, QueueLength: status.QueueLength,
		Teams: census.Teams, Joining: census.Joining, Redeemed: census.Redeemed, ClockMs: max(census.Cutoff.UnixMilli(), 0),
	}
	beat.OwnVIPs = beat.VIPSeats > 0 && slices.ContainsFunc(h.bans.All(bans.VIP, time.Now()), func(e bans.Entry) bool { return e.Source == "" })
	beat.Barred = h.barred.accounts(h.bans, time.Now())
	beat.Address, beat.OtherAddress = h.addresses()
	return beat
}

func (h heartbeatSource) HasNews() bool { return h.barred.hasNews() }

// hasVoice reports whether players can reach a relay. In a pod, the built-in one needs a port on the node.
func (h heartbeatSource) hasVoice() bool {
	if h.pod != nil && h.server.VoiceAddr().IsValid() && h.Voice.PublicAddress == "" {
		return h.pod.HasVoicePort()
	}
	return h.server.voice.exchange != nil
}

// publicHosts takes the hosts and the port from the settings, or else from Agones. It returns no host if neither has
// one.
func (h heartbeatSource) publicHosts() (hosts []settings.HostPort, port string) {
	hosts = h.source.settings().Public()
	port = strconv.Itoa(int(h.server.addr.Port()))
	if h.pod == nil {
		return hosts, port
	}
	podHosts, podPort := h.pod.Public()
	for _, host := range podHosts {
		if h.source.settings().PublicAddress == "" && h.listensFor(host) {
			hosts = append(hosts, settings.HostPort{Host: host})
		}
	}
	return hosts, cmp.Or(podPort, port)
}

// listensFor reports whether the game's socket is of a family that a host may have.
func (h heartbeatSource) listensFor(host string) bool {
	own, ip := h.server.addr.Addr(), net.ParseIP(host)
	return ip == nil || own.Is4() == (ip.To4() != nil) || own.Is6() && own.IsUnspecified()
}

// addresses falls back on the socket's, whose host the lobby fills in if it is unspecified.
func (h heartbeatSource) addresses() (address, other string) {
	hosts, port := h.publicHosts()
	if len(hosts) == 0 {
		return net.JoinHostPort(h.server.addr.Addr().WithZone("").String(), port), ""
	}
	if len(hosts) > 1 {
		other = net.JoinHostPort(hosts[1].Host, cmp.Or(hosts[1].Port, port))
	}
	return net.JoinHostPort(hosts[0].Host, cmp.Or(hosts[0].Port, port)), other
}

func (h heartbeatSource) Families() []*lobby.Endpoint {
	own := h.server.addr.Addr()
	if hosts, _ := h.publicHosts(); len(hosts) > 0 || !own.IsUnspecified() {
		return nil
	}
	if own.Is4() {
		return []*lobby.Endpoint{h.files.Lobby.OverIPv4}
	}
	return []*lobby.Endpoint{h.files.Lobby.OverIPv4, h.files.Lobby.OverIPv6}
}

// Trust gives the session the lobby's keys and its clock, so that tickets do not depend on this machine's clock.
func (h heartbeatSource) Trust(reply lobbyclient.Reply) {
	s, now := h.server, time.UnixMilli(reply.NowMs)
	h.lobbyClockOffset.Store(int64(time.Until(time.UnixMilli(cmp.Or(reply.DateMs, reply.NowMs)))))
	h.sanctions.Heard(reply.Sanctions)
	trust := admission.Trust{Server: reply.ServerID, Origin: now.Add(-s.now())}
	for _, key := range reply.Keys {
		trust.Keys = append(trust.Keys, ed25519.PublicKey(key))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session.Trust(trust)
}
