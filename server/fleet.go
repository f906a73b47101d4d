package server

import (
	"path/filepath"
	"sync"
	"time"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/fleet/heartbeat"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/fleet/sanctions"
	"github.com/salient-net/salient/server/internal/match/admission"
	"github.com/salient-net/salient/server/internal/match/referee"
	"github.com/salient-net/salient/server/internal/ops/monitor"
)

// arrivalGrace is how long a player whom the lobby has placed may take to arrive.
const arrivalGrace = time.Minute

// sanctionsFolder is where, in the state folder, the fleet's bans, mutes and VIPs are kept.
const sanctionsFolder = "sanctions"

// The lobby must have room for every line that a session can report.
var _ [lobbyclient.MaxLines - referee.MaxResultPlayers]struct{}

// prepareLobby sets up the lobby's client, the queue of results and the fleet's sanctions. It starts none of them, as
// the server may still fail to open.
func (p *process) prepareLobby() {
	p.client = lobbyclient.NewClient(p.files.Lobby.Endpoint, p.files.Lobby.Credential)
	queue := results.Config{Lobby: results.To(p.Lobby, p.files.Lobby.Credential), Report: p.client.Report, Log: p.log}
	shared := sanctions.Config{Lobby: p.client, Destination: queue.Lobby, ServerName: p.serverName, Log: p.log}
	if p.State != "" {
		shared.Folder = filepath.Join(p.State, sanctionsFolder)
		queue.Folder = filepath.Join(p.State, statedir.ResultsFolder)
	} else {
		p.warnLater("results wait in memory alone, and a crash loses them: set state")
	}
	p.results = results.New(queue)
	p.sanctions = sanctions.Open(shared)
	p.bans.SetFleet(p.sanctions)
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
		ID: lobbyclient.NewID(), ServerName: p.serverName(), Region: p.Region, Mode: r.Mode, Map: wire.Printable(r.Map),
		EndedAt: time.Now().Add(time.Duration(p.lobbyClockOffset.Load())).UTC().Truncate(time.Millisecond), DurationS: int(seconds(r.Length)),
		Unfinished: r.Unfinished, Winner: r.Winner, WinnerName: r.WinnerName, Scores: r.Scores,
		GameName: p.gameName(), GameHash: p.version().GameHash, Lines: make([]lobby.Line, len(r.Players)),
	}
	for i, t := range r.Players {
		match.Lines[i] = lobby.Line{PlayerID: t.Account, Name: t.Name, Team: t.Team, Winner: t.Winner, Tally: lobby.Tally{
			Kills: int64(t.Kills), Deaths: int64(t.Deaths), Score: int64(t.Points), PlayedS: seconds(t.Played),
		}}
	}
	return p.results.Add(match)
}

func (p *process) serverName() string { return p.source.settings().Name }

func (p *process) version() lobby.Version {
	return lobby.VersionOf(p.source.config.Game, p.GameVersion)
}

// search returns what finds this server while it plays a mode.
func (p *process) search(mode string) lobby.Search {
	return lobby.Search{Region: p.Region, Mode: mode, Version: p.version()}
}

// gameName is empty for the built-in game, as its hash is.
func (p *process) gameName() string {
	if p.version().GameHash == "" {
		return ""
	}
	return p.source.config.Game.Name()
}

// joinFleet starts reporting to Agones and to the lobby, without waiting for either.
func (p *process) joinFleet() {
	if s := p.server; p.sidecar != "" {
		config := agones.Config{
			URL: p.sidecar, Describe: p.describeToAgones, SetVoicePort: s.SetVoicePort, Idle: p.AgonesIdle,
			Health: s.health, Seats: s.seats, Drain: s.Drain, Log: p.log,
		}
		if p.Lobby != "" {
			config.Grace = min(arrivalGrace, config.Idle)
		}
		p.pod = agones.StartPod(config)
	}
	if p.Lobby != "" {
		p.results.Start()
		p.sanctions.Start()
		p.heartbeats = heartbeat.Start(p.client, heartbeatSource{p}, p.log)
	}
}

func (p *process) describeToAgones() (labels map[string]string, capacity int) {
	status := p.server.Status()
	return agones.Labels(p.search(status.Mode), status.Locked), status.Slots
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
	leaving.Go(p.sanctions.Close)
	p.flushResults()
	p.results.Close()
	leaving.Wait()
	p.files.Lobby.Transport.CloseIdleConnections()
	return err
}

func (p *process) flushResults() {
	if !p.results.Flush(p.source.settings().FlushWait) && p.pod != nil {
		// The pod may be killed at any moment from here on, so log the results before trying again.
		p.results.LogAll()
		p.results.Flush(p.source.settings().AgonesFlushWait)
	}
}

func (p *process) sampleLobby() *monitor.Lobby {
	c := p.results.Counters()
	shared := p.sanctions.Counters()
	return &monitor.Lobby{
		Reachable: p.heartbeats.Reachable(), Queued: c.Queued, Unsaved: c.Unsaved,
		SanctionsQueued: shared.Queued, SanctionsUnsaved: shared.Unsaved, SanctionsSynced: shared.Synced,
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
