package session

import (
	"cmp"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// relayTurn is the least change of aim worth relaying: 3°, which bends a tenth of a second's sprint
// by 3 cm.
const relayTurn = int32(geom.QuarterTurn / 30)

// A relay is what a client that predicts the others has been told of their inputs.
type relay struct {
	wanted bool
	// audience is the relevant players at the last snapshot, nearest first.
	audience []relayed
}

type relayed struct {
	id     sim.ID
	weight float32
	// standing is the input that the client takes the player to keep, once it has been told of any.
	standing sim.Input
	told     bool
	// next is the first tick that has not been looked at.
	next sim.Tick
}

// restart begins from a snapshot. Each player's input is told afresh, so a lost relay soon heals.
func (r *relay) restart(frame *sim.Frame, players []snapshot.Relevant) {
	r.audience = r.audience[:0]
	if !r.wanted {
		return
	}
	for _, relevant := range players {
		if p := &frame.Players[relevant.Slot]; p.Alive() {
			r.audience = append(r.audience, relayed{id: frame.ID(int(relevant.Slot)), weight: relevant.Weight, standing: sim.Idle(p), next: frame.Tick})
		}
	}
	slices.SortFunc(r.audience, func(a, b relayed) int { return cmp.Or(cmp.Compare(b.weight, a.weight), a.id.Slot()-b.id.Slot()) })
}

// sendRelay spends one part in share of what the snapshots leave over on the inputs that have changed: the one that the
// tick just used, and those that wait for the coming ticks.
func (s *Session) sendRelay(c *client, frame *sim.Frame, share int) {
	if len(c.relay.audience) == 0 {
		return
	}
	if c.download.sent < len(c.download.data) { // leave as much for the blob
		share++
	}
	m := &s.relayed
	m.Tick = frame.Tick
	m.Inputs = m.Inputs[:0]
	roomBits := 8 * (min(c.creditBytes/share-datagramOverheadBytes, transport.MaxUnreliable) - wire.RelayOverheadBytes)
	for i := 0; i < len(c.relay.audience) && roomBits > 0; i++ {
		if r := &c.relay.audience[i]; frame.Player(r.id) != nil && s.bySlot[r.id.Slot()] != nil {
			roomBits = s.relayPlayer(r, roomBits)
		}
	}
	if len(m.Inputs) > 0 {
		s.send(c, m)
	}
}

func (s *Session) relayPlayer(r *relayed, roomBits int) (leftBits int) {
	m, slot := &s.relayed, r.id.Slot()
	for ahead := max(r.next.Since(m.Tick), 0); ahead <= wire.MaxRelayAhead; ahead++ {
		in, held := s.inputs[slot], true
		if ahead > 0 {
			in, held = s.bySlot[slot].inputs.peek(m.Tick.Add(ahead))
		}
		if !held {
			break
		}
		yaw := (in.Yaw - r.standing.Yaw).Signed()
		pitch := (in.Pitch - r.standing.Pitch).Signed()
		news := wire.Relayed{Slot: slot, Tick: m.Tick.Add(ahead), Input: in, Aimed: max(yaw, -yaw, pitch, -pitch) >= relayTurn}
		if !r.told || news.Aimed || in.Buttons != r.standing.Buttons || in.Right != r.standing.Right || in.Forward != r.standing.Forward {
			roomBits -= news.Bits()
			if roomBits < 0 || len(m.Inputs) == wire.MaxRelayed {
				return 0
			}
			if !news.Aimed {
				in.Yaw = r.standing.Yaw
				in.Pitch = r.standing.Pitch
			}
			m.Inputs = append(m.Inputs, news)
			r.standing = in
			r.told = true
		}
		r.next = news.Tick + 1
	}
	return roomBits
}
