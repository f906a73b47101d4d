package server

import (
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/ops/monitor"
)

// publishStatus updates the answer to status queries, which the net gate sends without taking the lock.
func (s *Server) publishStatus() {
	status := s.Status()
	var players []Presence
	if !s.private {
		players = s.Players()
	}
	answer := query.Status{
		Game: s.game.Name, GameVersion: s.game.Version, GameHash: query.FormatHash(s.game.Hash),
		Name: status.Name, Map: status.Map, Mode: status.Mode, Phase: string(status.Phase), Players: status.Occupied(), Loading: status.Loading,
		Bots: status.Bots, Slots: status.Slots, Password: status.Locked, Draining: status.Draining, Roster: make([]query.Player, len(players)),
	}
	answer.Teams = status.Teams.Count()
	answer.FreeForAll = answer.Teams == 0
	for i, p := range players {
		answer.Roster[i] = query.Player{Name: p.Name, Team: evidence.TeamName(p.Team), Score: p.Score, Bot: p.Bot}
	}
	s.queries.Publish(answer)
}

func (s *Server) sample() monitor.Sample {
	status, net := s.Status(), s.gate.Counters()
	s.mu.Lock()
	match := s.session.Counters()
	timing := s.timing.Clone()
	idle := s.session.Idle()
	inMechanics, inModes := s.scriptTimes()
	s.mu.Unlock()
	answered, unanswered := s.queries.Counters()
	type counts = map[string]uint64
	sample := monitor.Sample{
		Name: status.Name, Map: status.Map, Mode: status.Mode, Phase: string(status.Phase),
		Humans: status.Players, Bots: status.Bots, Loading: status.Loading, Slots: status.Slots, Draining: status.Draining, Idle: idle, Timing: timing,
		ScriptTimes: map[string]time.Duration{"mechanics": inMechanics, "mode": inModes},
		Bytes:       counts{"sent": net.BytesSent, "received": net.BytesReceived},
		Datagrams:   counts{"sent": net.DatagramsSent, "received": net.DatagramsReceived},
		Drops:       counts{"rejected": net.Rejected, "over_limit": net.Limited, "malformed": match.Malformed},
		Inputs:      counts{"missing": match.MissingInputs, "untimely": match.UntimelyInputs, "impossible": match.ImpossibleInputs},
		Kills:       killsByTeam(match.Kills, status.Teams),
		Queries:     counts{"answered": answered, "dropped": unanswered},
		Disconnects: counts{
			"closed": net.Ended[transport.Closed], "timed_out": net.Ended[transport.TimedOut],
			"overflowed": net.Ended[transport.Overflowed], "tampered": net.Ended[transport.Tampered], "flooded": net.Ended[transport.Flooded],
		},
	}
	if s.recorder != nil {
		if recording, toFiles := s.recorder.Status(); toFiles {
			sample.Recording = new(monitor.Recording(recording))
		}
	}
	sample.QueuedPlayers = status.Queued
	sample.DroppedEvents = match.DroppedEvents
	sample.Dismissals = counts{}
	for reason := schema.ReasonNone + 1; int(reason) < len(match.Dismissals); reason++ {
		sample.Dismissals[reason.String()] = match.Dismissals[reason]
	}
	for _, p := range s.Players() {
		if !p.Bot {
			sample.RoundTrips = append(sample.RoundTrips, p.RoundTrip.Seconds())
			sample.Losses = append(sample.Losses, p.Loss)
		}
	}
	return sample
}
