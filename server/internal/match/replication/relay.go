package replication

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/inputs"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// relayTurn is the smallest change of aim that is relayed: 3°, which moves a sprinting player by 3 cm in a tenth of a
// second.
const relayTurn = int32(geom.QuarterTurn / 30)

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
			roomBits = p.appendChanges(m, r.inputs.Current()[p.id.Slot()], r.inputs.Of(other), roomBits)
		}
	}
	if len(m.Inputs) > 0 {
		c.Send(m)
	}
}

// appendChanges adds to a message each of the player's inputs that differs from what the client assumes, while there is room.
func (p *relayedPlayer) appendChanges(m *wire.Relay, current sim.Input, buffer *inputs.Buffer, roomBits int) (leftBits int) {
	for ahead := max(p.next.Since(m.Tick), 0); ahead <= wire.MaxRelayAhead; ahead++ {
		in, known := current, true
		if ahead > 0 {
			in, known = buffer.Peek(m.Tick.Add(ahead))
		}
		if !known {
			break
		}
		yaw := (in.Yaw - p.assumed.Yaw).Signed()
		pitch := (in.Pitch - p.assumed.Pitch).Signed()
		change := wire.Relayed{Slot: p.id.Slot(), Tick: m.Tick.Add(ahead), Input: in, Aimed: max(yaw, -yaw, pitch, -pitch) >= relayTurn}
		if !p.told || change.Aimed || in.Buttons != p.assumed.Buttons || in.Right != p.assumed.Right || in.Forward != p.assumed.Forward {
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
