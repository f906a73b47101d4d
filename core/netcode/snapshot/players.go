package snapshot

import (
	"github.com/salient-net/salient/core/internal/bitio"
	"github.com/salient-net/salient/core/sim"
)

// Every relevant player is listed in every snapshot, as fresh or as deferred, because a client
// must know which of its states are true for that tick: shots are judged by them.

// An RemotePlayer is another player in a Picture.
type RemotePlayer struct {
	// State holds the fields that others see, and zero for the rest. It is set only if Fresh.
	State sim.Player
	// Fresh is false when the snapshot left the player out, or the vehicle that they are in.
	Fresh bool
	entry
	state state
}

// Slot returns the player's index in the server's frame.
func (o *RemotePlayer) Slot() int { return int(o.slot) }

// known is the generation in a player's entry. Their real one is a field like any other.
const known = 1

func (p *Snapshot) readPlayerList(r *bitio.Reader, old []RemotePlayer) error {
	first := uint32(0)
	for range r.Uint(0) {
		gap := r.Uint(0)
		if gap >= sim.MaxPlayers-first {
			return errSlot
		}
		slot := uint16(first + gap)
		first += gap + 1
		for ; len(old) > 0 && old[0].slot < slot; old = old[1:] {
			p.Players = append(p.Players, old[0])
		}
		if len(old) > 0 && old[0].slot == slot {
			old = old[1:]
		} else {
			p.Players = append(p.Players, RemotePlayer{entry: entry{slot: slot}})
		}
	}
	p.Players = append(p.Players, old...)
	return nil
}

func (p *Snapshot) readPlayers(r *bitio.Reader, world *sim.World) error {
	unchanged := uint32(0)
	for i := range p.Players {
		o, start := &p.Players[i], r.Left()
		p.places[o.slot] = uint16(i)
		o.Fresh = unchanged == 0 && r.Bool()
		if !o.Fresh {
			if unchanged == 0 && r.Bool() {
				unchanged = r.Uint(0) + 1
			}
			if unchanged > 0 {
				o.Fresh = o.generation == known
				o.tick = p.Tick
				unchanged--
			}
			continue
		}
		base := o.state
		age := o.age(p.Tick)
		was := o.State.Feet
		if age == 0 {
			base = blank
		}
		if err := playerCodec.read(r, &base, &o.state, age); err != nil {
			return err
		}
		playerCodec.restore(&o.state, &o.State)
		if !sim.Internal.ValidPlayer(world, &o.State) {
			return errImpossible
		}
		o.generation = known
		o.tick = p.Tick
		if o.State.Feet != was && o.State.Vehicle == 0 {
			p.Moving, p.MovingBits = p.Moving+1, p.MovingBits+start-r.Left()
		}
	}
	return nil
}

// seat puts the players who are in vehicles where their seats are.
func (p *Snapshot) seat(world *sim.World) {
	for i := range p.Players {
		if o := &p.Players[i]; o.Fresh && o.State.Vehicle != 0 {
			ride := p.Entity(o.State.Vehicle)
			o.Fresh = ride != nil && ride.Kind == sim.Vehicle
			if o.Fresh {
				o.State.Feet = world.SeatOf(ride, o.State.Seat)
				o.State.Velocity = ride.Velocity
			}
		}
	}
}
