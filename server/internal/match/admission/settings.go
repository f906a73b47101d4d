package admission

import "github.com/salient-net/salient/core/common/textfile"

// MaxQueueLength is the limit of Settings.QueueLength.
const MaxQueueLength = 128

// Settings say what happens when a server fills up. With the zero value, one player too many is told that it is full.
type Settings struct {
	// ReservedSlots is how many of the slots are kept free for VIPs.
	ReservedSlots int `toml:"reserved_slots" value:"N" range:"0,512" help:"How many of the slots are kept free for VIPs."`
	// QueueLength is how many players may wait for a seat.
	QueueLength int `toml:"queue_length" value:"N" range:"0,128" help:"How many players may wait for a seat on a full server."`
}

// CheckFor returns an error unless the settings suit a server of maxPlayers.
func (s Settings) CheckFor(maxPlayers int) error {
	switch {
	case s.ReservedSlots < 0 || s.ReservedSlots > maxPlayers:
		return textfile.Errorf("admission.reserved_slots", "is %d, and must be from 0 to max_players, which is %d", s.ReservedSlots, maxPlayers)
	case s.QueueLength < 0 || s.QueueLength > MaxQueueLength:
		return textfile.Errorf("admission.queue_length", "is %d, and must be from 0 to %d", s.QueueLength, MaxQueueLength)
	}
	return nil
}
