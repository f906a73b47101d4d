package matchmaking

// An Overflow is how a full server still takes players: into its seats for VIPs, and into its own queue.
type Overflow struct {
	// VIPSeats counts those that are free. OwnVIPs is set if the server lists VIPs whom the lobby does not know.
	VIPSeats int
	OwnVIPs  bool
	// Queued is how many wait, of at most QueueLength. Arriving counts the tickets to the full server that are yet to
	// be used.
	Queued, QueueLength, Arriving int
}

// Takes reports whether a party, of whom some are VIPs, is worth its tickets. The server has the last word.
func (o Overflow) Takes(size, vips int) bool {
	// Only the server can tell whether this is one of its own VIPs.
	if size == 1 && o.OwnVIPs && o.VIPSeats > 0 {
		return true
	}
	// VIPs go to the front of a queue, so only the others need room in it.
	if o.QueueLength == 0 {
		return vips == size && vips <= o.VIPSeats
	}
	return vips == size || o.Queued+o.Arriving+size-vips <= o.QueueLength
}

// IsFullFor reports whether a party lacks seats, and not just seats on one team.
func (s *Server) IsFullFor(size int) bool {
	_, slots := s.room()
	return slots <= 0 || s.Capacity-s.taken() < size
}
