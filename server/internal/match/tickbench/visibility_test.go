package tickbench

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport"
)

// A visibility counts the players whom a client's camera could see, and those of them who were not in the
// snapshot that it would be drawing.
type visibility struct{ visible, missing int }

func (c visibility) share() float64 { return float64(c.missing) / float64(c.visible) }

// countVisible watches one client in every few, and returns the function to call after each tick.
func countVisible(t testing.TB, b *harness, every int, enemies, friends *visibility) func() {
	decoders := make([]snapshot.Decoder, b.Players)
	messages := wire.FromServer()
	b.onSnapshot = func(slot int, message []byte) {
		if slot%every == 0 {
			m, err := messages.Decode(transport.Unreliable, message)
			check(t, err)
			s := m.(*wire.Snapshot)
			_, err = decoders[slot].Decode(b.world, s.Tick, s.BaselineAge, s.Entities)
			check(t, err)
		}
	}
	return func() {
		now := b.frame()
		then := b.session.History().At(now.Tick.Add(-viewLagTicks))
		for slot := 0; slot < b.Players && then != nil; slot += every {
			own := &now.Players[slot]
			decoded := decoders[slot].Snapshot(then.Tick)
			if decoded == nil || !own.Alive() {
				continue
			}
			eye := b.world.Eye(own)
			facing := geom.Direction(own.Yaw, own.Pitch)
			for i := range then.Players {
				other, count := &then.Players[i], enemies
				way := b.world.Eye(other).Sub(eye)
				if i == slot || !other.Alive() || way.Length() > 240 || way.Unit().Dot(facing) < 0.5 || b.world.Level().Blocked(eye, eye.Add(way)) {
					continue
				}
				if other.Team == own.Team {
					count = friends
				} else if b.world.InSmoke(now.Entities, eye, eye.Add(way)) {
					continue
				}
				count.visible++
				if decoded.Player(i) == nil {
					count.missing++
				}
			}
		}
	}
}
