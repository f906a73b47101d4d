package replication

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// relayTurn is the smallest change of aim that is relayed: 3°, which moves a sprinting player by 3 cm in a tenth of a
// second.
const relayTurn = int32(geom.QuarterTurn / 30)

// A relayFilter says which parts of an input other clients may be told. The engine's buttons only do what can be seen
// or heard. One of a game's may do something secret, such as lay a mine where the player stands, so it is relayed only
// if the game says so.
type relayFilter struct {
	buttons sim.Buttons
	// axes has -1 for each axis that is relayed, and 0 for the others.
	axes [decl.MaxAxes]int8
}

func newRelayFilter(game *decl.Game) relayFilter {
	f := relayFilter{buttons: sim.AllButtons}
	for i, button := range game.Buttons {
		if button.Relayed {
			f.buttons |= 1 << (decl.FirstButtonBit + i)
		}
	}
	for i, axis := range game.Axes {
		if axis.Relayed {
			f.axes[i] = -1
		}
	}
	return f
}

func (f *relayFilter) apply(in *sim.Input) {
	in.Buttons &= f.buttons
	for i, mask := range f.axes {
		in.Axes[i] &= mask
	}
}

// A relay is what a client that predicts the other players has been told of their inputs.
type relay struct {
	wanted bool
	// players has those that were relevant at the last snapshot, nearest first.
	players []relayedPlayer
}

type relayedPlayer struct {
	id     sim.ID
	weight float32
	// assumed is the input that the client takes the player to keep giving, once told is set.
	assumed sim.Input
	told    bool
	// next is the first tick whose input has not been considered for relaying.
	next sim.Tick
}

// restart begins from a snapshot. Each player's input is told afresh, so a lost message soon stops mattering.
func (r *relay) restart(frame *sim.Frame, players []snapshot.Relevant) {
	r.players = r.players[:0]
	if !r.wanted {
		return
	}
	for _, relevant := range players {
		if p := &frame.Players[relevant.Slot]; p.Alive() {
			r.players = append(r.players, relayedPlayer{id: frame.ID(int(relevant.Slot)), weight: relevant.Weight, assumed: sim.Idle(p), next: frame.Tick})
		}
	}
	slices.SortFunc(r.players, func(a, b relayedPlayer) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.id.Slot()-b.id.Slot()) })
}

// SendRelay sends a client that predicts the others those of their inputs that have changed: the ones that this tick
// used, and the ones that wait for the coming ticks. It spends a share of what the snapshot left of the budget, and
// leaves as much for a download if the client is downloading.
func (r *Replicator) SendRelay(c *roster.Client, downloading bool) {
	players := r.replicas.Of(c).relay.players
	if len(players) == 0 {
		return
	}
	// Right after a snapshot the relay may use all the remaining credit. Later, the credit is divided among the
	// interval's remaining ticks.
	parts := 1
	if since := r.ticksSinceSnapshot(c); since > 0 {
		parts = snapshot.Interval - since
	}
	if downloading {
		parts++
	}
	frame, m := r.history.Newest(), &r.relayMessage
	m.Tick = frame.Tick
	m.Inputs = m.Inputs[:0]
	roomBits := 8 * (min(c.Budget.CreditBytes()/parts-budget.DatagramOverheadBytes, transport.MaxUnreliable) - wire.RelayOverheadBytes)
	for i := 0; i < len(players) && roomBits > 0; i++ {
		p := &players[i]
		if other := r.roster.Slots()[p.id.Slot()]; other != nil && frame.Player(p.id) != nil {
			roomBits = p.appendChanges(m, &r.relayed, r.inputs.Current()[p.id.Slot()], r.inputs.Of(other), roomBits)
		}
	}
	if len(m.Inputs) > 0 {
		c.Send(m)
	}
}

// appendChanges adds to a message each of the player's inputs that differs from what the client assumes, while there
// is room.
func (p *relayedPlayer) appendChanges(m *wire.Relay, filter *relayFilter, current sim.Input, buffer *inputs.Buffer, roomBits int) (leftBits int) {
	for ahead := max(p.next.Since(m.Tick), 0); ahead <= wire.MaxRelayAhead; ahead++ {
		in, known := current, true
		if ahead > 0 {
			in, known = buffer.Peek(m.Tick.Add(ahead))
		}
		if !known {
			break
		}
		filter.apply(&in)
		yaw := (in.Yaw - p.assumed.Yaw).Signed()
		pitch := (in.Pitch - p.assumed.Pitch).Signed()
		change := wire.Relayed{Slot: p.id.Slot(), Tick: m.Tick.Add(ahead), Input: in, Aimed: max(yaw, -yaw, pitch, -pitch) >= relayTurn}
		if !p.told || change.Aimed || in.Buttons != p.assumed.Buttons || in.Right != p.assumed.Right || in.Forward != p.assumed.Forward || in.Axes != p.assumed.Axes {
			roomBits -= change.Bits()
			if roomBits < 0 || len(m.Inputs) == wire.MaxRelayed {
				return 0
			}
			if !change.Aimed {
				in.Yaw = p.assumed.Yaw
				in.Pitch = p.assumed.Pitch
			}
			m.Inputs = append(m.Inputs, change)
			p.assumed = in
			p.told = true
		}
		p.next = change.Tick + 1
	}
	return roomBits
}
