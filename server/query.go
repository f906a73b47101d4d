package server

import (
	"maps"
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/lan"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

// visitGap is how long a player may be out of the match, as for a new map or a lost connection, within one visit.
const visitGap = time.Minute

// A visit is the time that one player has been on the server.
type visit struct {
	began, seenAt time.Duration
}

// visits has the players' visits by their identities. Only the tick loop's goroutine uses it.
type visits map[string]visit

func (v visits) update(now time.Duration, players []Presence) {
	for _, p := range players {
		last, known := v[p.LastingID]
		if !known {
			last.began = now
		}
		v[p.LastingID] = visit{began: last.began, seenAt: now}
	}
	maps.DeleteFunc(v, func(_ string, last visit) bool { return now-last.seenAt > visitGap })
}

// openQueries answers status queries and A2S on the game's socket, which s.queries then owns, and scans of the local
// network.
func (s *Server) openQueries(config *setup, socket *udp.Socket) {
	s.queries = query.Respond(socket)
	s.visits = visits{}
	if config.HideFromLAN || config.dryRun {
		return
	}
	var err error
	s.beacon, err = lan.Announce(socket)
	if err != nil {
		s.log.Info("scans of the local network will not find this server", "error", err)
	}
}

// publishStatus updates the answer to status queries and A2S, which are sent without taking the lock.
func (s *Server) publishStatus() {
	now, status := s.now(), s.Status()
	players := s.Players()
	s.visits.update(now, players)
	s.mu.Lock()
	if s.private {
		players = nil
	}
	s.mu.Unlock()
	answer := query.Status{
		Game: s.game.Name, GameVersion: s.game.Version, GameHash: query.FormatHash(s.game.Hash),
		Name: status.Name, Map: status.Map, Mode: status.Mode, Phase: string(status.Phase), Players: status.Occupied(), Loading: status.Loading,
		Bots: status.Bots, Slots: status.Slots, Password: status.Locked, Draining: status.Draining, Roster: make([]query.Player, len(players)),
		ReservedSlots: status.ReservedSlots, Queued: status.Queued, QueueLength: status.QueueLength, Voice: s.voice.exchange != nil,
	}
	answer.Protocol = int(wire.Protocol)
	answer.Simulation = sim.Version
	answer.Teams = status.Teams.Count()
	answer.FreeForAll = answer.Teams == 0
	for i, p := range players {
		answer.Roster[i] = query.Player{
			Name: p.Name, Team: evidence.TeamName(p.Team), Score: p.Score, Bot: p.Bot, Connected: now - s.visits[p.LastingID].began,
		}
	}
	s.queries.Publish(answer)
}
