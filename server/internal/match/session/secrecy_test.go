//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A wiretap decodes all that the first client is sent, and notes what it says of mines.
type wiretap struct {
	decoder snapshot.Decoder
	// leaks has each message that tells of a mine, and mine is the last one in a snapshot.
	leaks []any
	mine  *sim.Entity
	// relayed counts the inputs of other players.
	relayed int
}

func tapFirstClient(m *match) *wiretap {
	tap := new(wiretap)
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if to == m.peers[0] {
			tap.read(m, message)
		}
		return true
	}
	return tap
}

func isMine(m *match, e *sim.Entity) bool { return m.world.Kind(e.Kind).Name == "mine" }

func (tap *wiretap) read(m *match, message wire.Message) {
	switch message := message.(type) {
	case *wire.Snapshot:
		decoded, err := tap.decoder.Decode(m.world, message.Tick, message.BaselineAge, message.Entities)
		check(m.t, err)
		for _, e := range decoded.Entities {
			if isMine(m, &e.State) {
				tap.mine = &e.State
				tap.leaks = append(tap.leaks, e.State)
			}
		}
		for _, p := range decoded.Players {
			if p.State.Words != [decl.PlayerWords]uint32{} || p.State.Down != 0 {
				tap.leaks = append(tap.leaks, p.State)
			}
		}
	case *wire.Relay:
		for _, in := range message.Inputs {
			tap.relayed++
			if in.Input.Buttons&^sim.AllButtons != 0 {
				tap.leaks = append(tap.leaks, in)
			}
		}
	case *wire.Events:
		for _, e := range message.Events {
			if e.IsGames() || !e.Target.IsPlayer() || e.Kind == schema.EventKindBuilt {
				tap.leaks = append(tap.leaks, e)
			}
		}
	}
}

func layMine(m *match, layer *player) *sim.Entity {
	m.t.Helper()
	for i, button := range m.world.Declaration().Buttons {
		if button.Name == "lay_mine" {
			m.tap(layer, 1<<(decl.FirstButtonBit+i), client.Controls{})
		}
	}
	m.run(time.Second)
	for _, e := range m.frame().Entities {
		if isMine(m, &e) {
			return &e
		}
	}
	m.t.Fatal("no mine was laid")
	return nil
}

func TestAMineIsInNoPacketOfAnEnemyUntilItIsSeen(t *testing.T) {
	shed := level.Destructible{Block: level.Block{Center: geom.V(0, 2, -4), Half: geom.V(9, 2, 0.2)}, Health: 900}
	for name, c := range map[string]struct {
		level *level.Level
		yaw   geom.Angle
		near  bool
	}{
		"behind a wall":         {walled(t, -4, geom.V(-9, 0, 0), geom.V(-9, 0, -8)), 0, true},
		"behind a destructible": {furnished(t, 8, level.Fixtures{Destructibles: []level.Destructible{shed}}), 0, true},
		"out of view":           {field(t, 8), geom.HalfTurn, true},
		"out of range":          {field(t, 270), 0, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{game: examples.Game, level: c.level})
			tap := tapFirstClient(m)
			watcher, layer := m.join(delayed), m.join(delayed)
			check(t, watcher.SetOthers(client.Predicted))
			watcher.hold(client.Controls{Yaw: c.yaw})
			m.run(time.Second)
			mine := layMine(m, layer)

			// Harm that the watcher does to it by chance gives nothing away either.
			m.server.Order(sim.Command{Kind: sim.Damage, Player: watcher.ID(), Team: sim.TeamA, Entity: mine.ID, Amount: 1})
			m.run(3 * time.Second)
			if truth := m.frame().Entity(mine.ID); len(tap.leaks) > 0 || truth.Health == mine.Health || truth.Words == [decl.EntityWords]uint32{} {
				t.Fatalf("of the mine %+v, the enemy was told %+v", truth, tap.leaks)
			}
			if c.near != (tap.relayed > 0) {
				t.Fatalf("%d of the layer's inputs were relayed", tap.relayed)
			}

			m.server.Order(sim.Command{Kind: sim.Teleport, Player: watcher.ID(), Feet: mine.Position.Add(geom.V(3, 0, 0))})
			watcher.hold(client.Controls{Yaw: geom.QuarterTurn})
			m.until("the mine is seen", time.Second, func() bool { return tap.mine != nil })
			if tap.mine.Owner != 0 || tap.mine.Words != [decl.EntityWords]uint32{} || tap.mine.Position != mine.Position {
				t.Errorf("the enemy has %+v", tap.mine)
			}
		})
	}
}

func TestDestroyingAnUnseenMineTellsOnlyOfItsExplosion(t *testing.T) {
	m := newMatch(t, setup{game: examples.Game, level: walled(t, -4, geom.V(-9, 0, 0), geom.V(-9, 0, -8))})
	tap := tapFirstClient(m)
	watcher, layer := m.join(delayed), m.join(delayed)
	watcher.hold(client.Controls{})
	m.run(time.Second)
	m.server.Order(sim.Command{Kind: sim.Damage, Player: watcher.ID(), Team: sim.TeamA, Entity: layMine(m, layer).ID, Amount: 100})
	m.run(time.Second)
	if len(tap.leaks) > 0 || watcher.count(client.Exploded) != 1 || layer.count(client.Destroyed) != 1 {
		t.Errorf("the enemy heard %d explosions, and was told %+v; its owner had %+v", watcher.count(client.Exploded), tap.leaks, layer.events)
	}
}
