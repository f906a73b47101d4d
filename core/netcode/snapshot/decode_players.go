package snapshot

import (
	"github.com/salient-net/salient/core/sim"
)

// Every relevant player is listed in every snapshot, as fresh or as deferred, because a client
// must know which of its states are true for that tick: lag compensation rewinds to those.

// A RemotePlayer is another player in a Snapshot.
type RemotePlayer struct {
	// State holds the fields that this client may know, and zero for the rest. It is set only if Fresh.
	State sim.Player
	// Fresh is false if the snapshot deferred the player, or lacks the vehicle that they are in.
	Fresh    bool
	audience audience
	slotVersion
	state state
}

// Slot returns the player's index in the server's frame.
func (remote *RemotePlayer) Slot() int { return int(remote.slot) }

// known is a placeholder generation, which marks a player's slotVersion as having a state. The real generation is sent
// as an ordinary column.
const known = 1

func (s *Snapshot) readPlayerList(r *reader, old []RemotePlayer) error {
	first := uint32(0)
	for range r.Uint(0) {
		gap := r.Uint(0)
		if gap >= sim.MaxPlayers-first {
			return errSlot
		}
		slot := uint16(first + gap)
		first += gap + 1
		for ; len(old) > 0 && old[0].slot < slot; old = old[1:] {
			s.Players = append(s.Players, old[0])
		}
		if len(old) > 0 && old[0].slot == slot {
			old = old[1:]
		} else {
			s.Players = append(s.Players, RemotePlayer{slotVersion: slotVersion{slot: slot}})
		}
	}
	s.Players = append(s.Players, old...)
	return nil
}

func (s *Snapshot) readPlayers(r *reader, t *tables, world *sim.World) error {
	unchanged := uint32(0)
	for i := range s.Players {
		remote, start := &s.Players[i], r.Left()
		s.indexBySlot[remote.slot] = uint16(i)
		remote.Fresh = unchanged == 0 && r.Bool()
		if !remote.Fresh {
			if unchanged == 0 && r.Bool() {
				unchanged = r.Uint(0) + 1
			}
			if unchanged > 0 {
				remote.Fresh = remote.generation == known
				remote.tick = s.Tick
				unchanged--
			}
			continue
		}
		was := remote.State.Feet
		if err := s.readPlayer(r, t, remote); err != nil {
			return err
		}
		if !sim.Internal.ValidPlayer(world, &remote.State) {
			return errImpossible
		}
		remote.generation = known
		remote.tick = s.Tick
		if remote.State.Feet != was && remote.State.Vehicle == 0 {
			s.Moving++
			s.MovingBits += start - r.Left()
		}
	}
	return nil
}

func (s *Snapshot) readPlayer(r *reader, t *tables, remote *RemotePlayer) error {
	base := remote.state
	age := remote.age(s.Tick)
	if age == 0 {
		base = zeroState
		remote.audience = toAll
	}
	m, err := playerCodec.read(r, &base, &remote.state, age)
	if err != nil {
		return err
	}
	if m&flipsAllied != 0 {
		remote.audience ^= toTeam
	}
	s.playerWords = grown(s.playerWords, (remote.Slot()+1)*t.player[toTeam].words())
	words, quantized := &t.player[remote.audience], t.wordsOf(s.playerWords, remote.Slot())
	if age == 0 || m&flipsAllied != 0 {
		copy(quantized, words.initial)
	}
	if m&hasWords != 0 {
		err = words.read(r, quantized)
	}
	playerCodec.restore(&remote.state, &remote.State)
	words.restore(remote.State.Words[:], quantized)
	return err
}

// placeInSeats gives each player in a vehicle the position of their seat, and the vehicle's velocity.
func (s *Snapshot) placeInSeats(world *sim.World) {
	for i := range s.Players {
		if remote := &s.Players[i]; remote.Fresh && remote.State.Vehicle != 0 {
			vehicle := s.Entity(remote.State.Vehicle)
			remote.Fresh = vehicle != nil && vehicle.Kind == sim.Vehicle
			if remote.Fresh {
				remote.State.Feet = world.SeatOf(vehicle, remote.State.Seat)
				remote.State.Velocity = vehicle.Velocity
			}
		}
	}
}
