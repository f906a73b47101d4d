package server

import (
	"cmp"
	"crypto/ed25519"
	"net"
	"path/filepath"
	"strconv"
	"sync"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/fleet/heartbeat"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/ops/monitor"
)

// arrivalGrace is how long a player whom the lobby has placed may take to arrive.
const arrivalGrace = time.Minute

// The lobby must have room for every line that a session can report.
var _ [lobbyclient.MaxLines - referee.MaxResultPlayers]struct{}

// prepareLobby sets up the lobby's client and the queue of results. It starts neither, as the server may still
// fail to open.
func (p *process) prepareLobby() {
	p.client = lobbyclient.NewClient(p.files.Lobby.Endpoint, p.files.Lobby.Credential)
	queue := results.Config{Lobby: results.To(p.Lobby, p.files.Lobby.Credential), Report: p.client.Report, Log: p.log}
	if p.State != "" {
		queue.Folder = filepath.Join(p.State, statedir.ResultsFolder)
	} else {
		p.warnLater("results wait in memory alone, and a crash loses them: set state")
	}
	p.results = results.New(queue)
	p.tickets = admission.RequireTickets
	p.finished = p.queueResult
	if p.DirectJoin {
		p.tickets = admission.AllowTickets
	}
}

// queueResult queues a finished match for the lobby. It runs on the tick loop.
func (p *process) queueResult(r referee.Result) (saved <-chan struct{}) {
	seconds := func(d time.Duration) int64 { return int64(d.Round(time.Second) / time.Second) }
	match := lobby.Match{
		ID: lobbyclient.NewID(), ServerName: p.Name, Region: p.Region, Mode: r.Mode, Map: wire.Printable(r.Map),
		EndedAt: time.Now().Add(time.Duration(p.lobbyClockOffset.Load())).UTC().Truncate(time.Millisecond), DurationS: int(seconds(r.Length)),
		Unfinished: r.Unfinished, Winner: r.Winner, WinnerName: r.WinnerName, Scores: r.Scores,
		GameName: p.gameName(), GameHash: p.search().Version.GameHash, Lines: make([]lobby.Line, len(r.Players)),
	}
	for i, t := range r.Players {
		match.Lines[i] = lobby.Line{PlayerID: t.Account, Name: t.Name, Team: t.Team, Winner: t.Winner, Tally: lobby.Tally{
			Kills: int64(t.Kills), Deaths: int64(t.Deaths), Score: int64(t.Points), PlayedS: seconds(t.Played),
		}}
	}
	return p.results.Add(match)
}

func (p *process) search() lobby.Search {
	return lobby.Search{Region: p.Region, Mode: p.Mode, Version: lobby.VersionOf(p.source.config.Game, p.GameVersion)}
}

// gameName is empty for the built-in game, as its hash is.
func (p *process) gameName() string {
	if p.search().Version.GameHash == "" {
		return ""
	}
	return p.source.config.Game.Name()
}

// joinFleet starts reporting to Agones and to the lobby, without waiting for either.
func (p *process) joinFleet() {
	if s := p.server; p.sidecar != "" {
		config := agones.Config{
			URL: p.sidecar, Labels: agones.Labels(p.search(), s.status.Locked), Capacity: s.status.Slots, Idle: p.AgonesIdle,
			Health: s.health, Seats: s.seats, Drain: s.Drain, Log: p.log,
		}
		if p.Lobby != "" {
			config.Grace = min(arrivalGrace, config.Idle)
		}
		p.pod = agones.StartPod(config)
	}
	if p.Lobby != "" {
		p.results.Start()
		p.heartbeats = heartbeat.Start(p.client, heartbeatSource{p}, p.log)
	}
}

// leaveFleet closes the server. It tells the players first, and Agones last, as Agones then deletes the pod and
// its disk.
func (p *process) leaveFleet() error {
	if p.pod != nil {
		p.pod.Stopping()
		defer p.pod.Shutdown()
	}
	if p.Lobby == "" {
		return p.server.shutDown()
	}
	var leaving sync.WaitGroup
	leaving.Go(p.heartbeats.Stop)
	err := p.server.shutDown()
	p.flushResults()
	p.results.Close()
	leaving.Wait()
	p.files.Lobby.Transport.CloseIdleConnections()
	return err
}

func (p *process) flushResults() {
	if !p.results.Flush(p.FlushWait) && p.pod != nil {
		// The pod may be killed at any moment from here on, so log the results before trying again.
		p.results.LogAll()
		p.results.Flush(p.AgonesFlushWait)
	}
}

func (p *process) sampleLobby() *monitor.Lobby {
	c := p.results.Counters()
	return &monitor.Lobby{
		Reachable: p.heartbeats.Reachable(), Queued: c.Queued, Unsaved: c.Unsaved,
		Results: map[string]uint64{"acknowledged": c.Sent, "set_aside": c.SetAside},
	}
}

func (s *Server) seats() (count int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, seats := range s.session.Seats(s.now()) {
		count += seats
	}
	return count
}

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
	s, search := h.server, h.search()
	status := s.Status()
	s.mu.Lock()
	census := s.session.TakeCensus(s.now())
	s.mu.Unlock()
	return lobbyclient.Heartbeat{
		Name: status.Name, Address: h.address(), Key: s.key, Region: search.Region, Mode: search.Mode, Map: wire.Printable(status.Map),
		Version: search.Version, GameName: h.gameName(), Locked: status.Locked, Capacity: status.Slots,
		Teams: census.Teams, Joining: census.Joining, Redeemed: census.Redeemed, ClockMs: max(census.Cutoff.UnixMilli(), 0),
	}
}

// address takes each part from the settings, or else from Agones, or else from the socket.
func (h heartbeatSource) address() string {
	host, port := h.Public()
	if h.pod != nil {
		podHost, podPort := h.pod.Public()
		host, port = cmp.Or(host, podHost), cmp.Or(port, podPort)
	}
	return net.JoinHostPort(cmp.Or(host, h.server.addr.Addr().String()), cmp.Or(port, strconv.Itoa(int(h.server.addr.Port()))))
}

// Trust gives the session the lobby's keys and its clock, so that tickets do not depend on this machine's clock.
func (h heartbeatSource) Trust(reply lobbyclient.Reply) {
	s, now := h.server, time.UnixMilli(reply.NowMs)
	h.lobbyClockOffset.Store(int64(time.Until(time.UnixMilli(cmp.Or(reply.DateMs, reply.NowMs)))))
	trust := admission.Trust{Server: reply.ServerID, Origin: now.Add(-s.now())}
	for _, key := range reply.Keys {
		trust.Keys = append(trust.Keys, ed25519.PublicKey(key))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session.Trust(trust)
}
