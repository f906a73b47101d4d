package server

import (
	"cmp"
	"context"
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

// prepareLobby starts nothing, as the server may yet fail to.
func (p *process) prepareLobby(config *Config) {
	p.client = lobbyclient.NewClient(p.lobby.Endpoint, p.lobby.Credential)
	queue := results.Config{Lobby: results.To(p.settings.Lobby, p.lobby.Credential), Report: p.client.Report, Log: p.log}
	if p.folder != "" {
		queue.Folder = filepath.Join(p.folder, statedir.ResultsFolder)
	} else {
		p.warnLater("results wait in memory alone, and a crash loses them: set state")
	}
	p.results = results.New(queue)
	config.tickets = admission.RequireTickets
	config.finished = p.finished
	if p.settings.DirectJoin {
		config.tickets = admission.AllowTickets
	}
}

// finished runs on the tick loop.
func (p *process) finished(r referee.Result) (saved <-chan struct{}) {
	seconds := func(d time.Duration) int64 { return int64(d.Round(time.Second) / time.Second) }
	match := lobby.Match{
		ID: lobbyclient.NewID(), ServerName: p.settings.Name, Region: p.settings.Region, Mode: r.Mode, Map: wire.Printable(r.Map),
		EndedAt: time.Now().Add(time.Duration(p.lobbyAhead.Load())).UTC().Truncate(time.Millisecond), DurationS: int(seconds(r.Length)),
		Unfinished: r.Unfinished, Winner: r.Winner, Scores: r.Scores, Lines: make([]lobby.Line, len(r.Players)),
	}
	for i, t := range r.Players {
		match.Lines[i] = lobby.Line{PlayerID: t.Account, Name: t.Name, Team: t.Team, Tally: lobby.Tally{
			Kills: int64(t.Kills), Deaths: int64(t.Deaths), Score: int64(t.Points), PlayedS: seconds(t.Played),
		}}
	}
	return p.results.Add(match)
}

func (p *process) kind() lobby.Search {
	return lobby.Search{Region: p.settings.Region, Mode: p.settings.Mode, Version: lobby.ThisVersion(p.settings.GameVersion)}
}

// joinFleet waits for neither the sidecar nor the lobby.
func (p *process) joinFleet() {
	if s := p.server; p.sidecar != "" {
		config := agones.Config{
			URL: p.sidecar, Labels: agones.Labels(p.kind(), s.status.Locked), Capacity: s.status.Slots, Idle: p.settings.AgonesIdle,
			Health: s.health, Seats: s.seats, Drain: s.Drain, Log: p.log,
		}
		if p.lobby != nil {
			config.Grace = min(arrivalGrace, config.Idle)
		}
		p.pod = agones.StartPod(config)
	}
	if p.lobby != nil {
		p.results.Start()
		p.member = heartbeat.Start(p.client, listed{p}, p.log)
	}
}

// leaveFleet closes the server. The players are told first, and Agones last, as it takes the disk away.
func (p *process) leaveFleet() error {
	if p.pod != nil {
		p.pod.Stopping()
		defer p.pod.Shutdown()
	}
	if p.lobby == nil {
		return p.server.Close()
	}
	var leaving sync.WaitGroup
	leaving.Go(p.member.Stop)
	err := p.server.Close()
	p.flush()
	p.results.Close()
	leaving.Wait()
	p.lobby.Transport.CloseIdleConnections()
	return err
}

// attendUnlessStuck returns an error if a pod is to stop and its tick loop is stuck. Such a server never
// drains, and would hold its node for the whole grace period.
func (p *process) attendUnlessStuck(ctx context.Context) error {
	attended := make(chan struct{})
	go func() { // it waits for the lock, which a stuck loop holds
		defer close(attended)
		p.attend(ctx)
	}()
	for ticks := time.Tick(upkeepInterval); ; {
		select {
		case <-attended:
			return nil
		case <-ticks:
		}
		if err := p.server.health(); err != nil && p.pod != nil && ctx.Err() != nil {
			return err
		}
	}
}

// abandon stands in for leaveFleet when the tick loop is stuck.
func (p *process) abandon(stuck error) error {
	if p.lobby != nil {
		p.flush()
	}
	go p.leaveFleet() //nolint:errcheck // it gets as far as it can before the exit
	return stuck
}

func (p *process) flush() {
	if !p.results.Flush(p.settings.FlushWait) && p.pod != nil {
		// The end of the grace period comes with no warning.
		p.results.LogAll()
		p.results.Flush(p.settings.AgonesFlushWait)
	}
}

func (p *process) sampleLobby() *monitor.Lobby {
	c := p.results.Counters()
	return &monitor.Lobby{
		Reachable: p.member.Reachable(), Queued: c.Queued, Unsaved: c.Unsaved,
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

// listed is a process as a member.Server.
type listed struct{ *process }

func (l listed) State() lobbyclient.State {
	switch {
	case l.server.Status().Draining:
		return lobbyclient.Draining
	case l.pod != nil:
		return l.pod.State()
	}
	return lobbyclient.Open
}

func (l listed) Heartbeat() lobbyclient.Heartbeat {
	s, kind := l.server, l.kind()
	status := s.Status()
	s.mu.Lock()
	census := s.session.TakeCensus(s.now())
	s.mu.Unlock()
	return lobbyclient.Heartbeat{
		Name: status.Name, Address: l.address(), Key: s.key, Region: kind.Region, Mode: kind.Mode, Map: wire.Printable(status.Map),
		Version: kind.Version, Locked: status.Locked, Capacity: status.Slots,
		Teams: census.Teams, Joining: census.Joining, Redeemed: census.Redeemed, ClockMs: max(census.Cutoff.UnixMilli(), 0),
	}
}

// address takes each part from the settings, or else from Agones, or else from the socket.
func (l listed) address() string {
	host, port := l.settings.Public()
	if l.pod != nil {
		podHost, podPort := l.pod.Public()
		host, port = cmp.Or(host, podHost), cmp.Or(port, podPort)
	}
	return net.JoinHostPort(cmp.Or(host, l.server.addr.Addr().String()), cmp.Or(port, strconv.Itoa(int(l.server.addr.Port()))))
}

// Trust sets the server's time by the lobby's, so that this machine's clock decides nothing.
func (l listed) Trust(reply lobbyclient.Reply) {
	s, now := l.server, time.UnixMilli(reply.NowMs)
	l.lobbyAhead.Store(int64(time.Until(time.UnixMilli(cmp.Or(reply.DateMs, reply.NowMs)))))
	trust := admission.Trust{Server: reply.ServerID, Origin: now.Add(-s.now())}
	for _, key := range reply.Keys {
		trust.Keys = append(trust.Keys, ed25519.PublicKey(key))
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.session.Trust(trust)
}
