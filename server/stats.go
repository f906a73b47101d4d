package server

import "time"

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
	// Kills is by the killer's team.
	Kills [2]uint64
}

// Stats returns the totals so far.
func (s *Server) Stats() Stats {
	s.mu.Lock()
	defer s.mu.Unlock()
	match, net := s.session.Counters(), s.gate.Counters()
	return Stats{
		Players: match.Players,
		Ticks:   s.timing.Ticks, DroppedTicks: s.timing.Dropped,
		MeanTick: s.timing.Total / time.Duration(max(s.timing.Ticks, 1)), LongestTick: s.timing.Longest,
		BytesSent: net.BytesSent, BytesReceived: net.BytesReceived,
		BadPackets:    match.Malformed + net.Rejected + net.Limited,
		MissingInputs: match.MissingInputs, UntimelyInputs: match.UntimelyInputs,
		ImpossibleInputs: match.ImpossibleInputs, Kills: match.Kills,
	}
}

func (s *Server) logStatus(message string) {
	stats := s.Stats()
	s.log.Info(message, "players", stats.Players, "ticks", stats.Ticks, "dropped_ticks", stats.DroppedTicks,
		"mean_tick", stats.MeanTick.Round(time.Microsecond), "longest_tick", stats.LongestTick.Round(time.Microsecond),
		"bytes_sent", stats.BytesSent, "bytes_received", stats.BytesReceived, "bad_packets", stats.BadPackets,
		"missing_inputs", stats.MissingInputs, "untimely_inputs", stats.UntimelyInputs, "impossible_inputs", stats.ImpossibleInputs,
		"kills_a", stats.Kills[0], "kills_b", stats.Kills[1])
}
