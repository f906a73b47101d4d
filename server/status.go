package server

import (
	"time"

	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
	"github.com/salient-net/salient/server/internal/ops/monitor"
)

func (s *Server) sample() monitor.Sample {
	status, net := s.Status(), s.gate.Counters()
	s.mu.Lock()
	match := s.session.Counters()
	timing := s.timing.Clone()
	idle := s.session.Idle()
	inMechanics, inModes := s.scriptTimes()
	s.mu.Unlock()
	queries := s.queries.Counters()
	probesAnswered, probesDropped := s.beacon.Counters()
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
		Queries:     counts{"answered": queries.Answered, "dropped": queries.Dropped},
		A2SQueries:  counts{"answered": queries.A2SAnswered, "challenged": queries.A2SChallenged, "dropped": queries.A2SDropped},
		LANProbes:   counts{"answered": probesAnswered, "dropped": probesDropped},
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
