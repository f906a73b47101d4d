package server

import (
	"maps"
	"slices"
	"time"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
)

// Stats are a server's totals since it started.
type Stats struct {
	Players int
	// Ticks counts the ticks that ran, and DroppedTicks those that were skipped after stalls.
	Ticks, DroppedTicks uint64
	// MeanTick and LongestTick leave out the net gate's work.
	MeanTick, LongestTick time.Duration
	// BytesSent and BytesReceived include the IP and UDP headers.
	BytesSent, BytesReceived uint64
	// BadPackets counts the packets dropped as malformed, forged, replayed or over a client's rate limit.
	BadPackets uint64
	// MissingInputs counts the ticks for which a player's input had to be guessed.
	// UntimelyInputs counts the packets of inputs that came too late or too early.
	MissingInputs, UntimelyInputs uint64
	// ImpossibleInputs counts those that no real client sends, such as a view of the future.
	ImpossibleInputs uint64
	// Kills is by the killer's team: team 1 first, and sim.Solo last.
	Kills [sim.Solo]uint64
}

// Stats returns the totals so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	totals, net := s.session.Counters(), s.gate.Counters()
	return Stats{
		Players: totals.Players,
		Ticks:   s.timing.Ticks, DroppedTicks: s.timing.Dropped,
		MeanTick: s.timing.Total / time.Duration(max(s.timing.Ticks, 1)), LongestTick: s.timing.Longest,
		BytesSent: net.BytesSent, BytesReceived: net.BytesReceived,
		BadPackets:    totals.Malformed + net.Rejected + net.Limited,
		MissingInputs: totals.MissingInputs, UntimelyInputs: totals.UntimelyInputs,
		ImpossibleInputs: totals.ImpossibleInputs, Kills: totals.Kills,
	}
}

func (s *Server) logStatus(message string) {
	stats := s.Stats()
	attrs := []any{"players", stats.Players, "ticks", stats.Ticks, "dropped_ticks", stats.DroppedTicks,
		"mean_tick", stats.MeanTick.Round(time.Microsecond), "longest_tick", stats.LongestTick.Round(time.Microsecond),
		"bytes_sent", stats.BytesSent, "bytes_received", stats.BytesReceived, "bad_packets", stats.BadPackets,
		"missing_inputs", stats.MissingInputs, "untimely_inputs", stats.UntimelyInputs, "impossible_inputs", stats.ImpossibleInputs}
	kills := killsByTeam(stats.Kills, 2)
	for _, team := range slices.Sorted(maps.Keys(kills)) {
		attrs = append(attrs, "kills_"+team, kills[team])
	}
	s.log.Info(message, attrs...)
}

// killsByTeam names the kills of teams a and b, of the others of a match, and of any other that has killed.
func killsByTeam(kills [sim.Solo]uint64, teams match.Teams) map[string]uint64 {
	named := map[string]uint64{}
	for i, count := range kills {
		if team := sim.TeamA + sim.Team(i); count > 0 || team <= sim.TeamB || teams.Has(team) {
			named[evidence.TeamName(team)] = count
		}
	}
	return named
}
