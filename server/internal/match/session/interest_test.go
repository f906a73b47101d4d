//go:build cgo

package session_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/schema"
)

// walled is a field with a wall 6 m high, from x = -200 to 0, at z. The teams spawn at two points.
func walled(t *testing.T, z float32, a, b geom.Vec3) *level.Level {
	t.Helper()
	open := field(t, 1)
	low, high := geom.V(-200, 0, z), geom.V(0, 0, z)
	l, err := level.Bake(level.Source{
		Faces: []level.Face{
			{Triangle: open.Triangle(0)}, {Triangle: open.Triangle(1)},
			{Triangle: geom.Triangle{A: low, B: high, C: high.Raised(6)}}, {Triangle: geom.Triangle{A: low, B: high.Raised(6), C: low.Raised(6)}},
		},
		Spawns: []level.Spawn{{Team: 1, Feet: a}, {Team: 2, Feet: b}},
	})
	check(t, err)
	return l
}

func TestWhoeverRoundsACornerAtASprintIsKnownBeforeBeingVisible(t *testing.T) {
	t.Run("interpolated", func(t *testing.T) { roundCorners(t, client.Interpolated) })
	t.Run("predicted", func(t *testing.T) { roundCorners(t, client.Predicted) })
}

func roundCorners(t *testing.T, mode client.Mode) {
	sprint := client.Controls{Forward: 1, Buttons: sim.Sprint, Yaw: geom.Degrees(-90)}
	for _, link := range []netsim.Conditions{{Latency: 20 * ms}, typical, {Latency: 250 * ms}} {
		for _, apart := range []float32{20, 45, 150} {
			for _, runUp := range []float32{1, 3, 15} {
				for _, watcherRuns := range []bool{false, true} {
					t.Run(fmt.Sprint(link.Latency, apart, runUp, watcherRuns), func(t *testing.T) {
						l := walled(t, 1-apart, geom.V(0, 0, 0), geom.V(-runUp, 0, -apart))
						controls := sprint
						if watcherRuns { // the harder case, as the watcher is predicted ahead of the snapshots
							l = walled(t, -1, geom.V(-runUp, 0, 0), geom.V(0, 0, -apart))
							controls.Yaw = geom.Degrees(-45)
							controls.Right = 1
						}
						m := newMatch(t, setup{level: l})
						watcher, enemy := m.join(link), m.join(link)
						check(t, watcher.SetOthers(mode))
						runner := map[bool]*player{false: enemy, true: watcher}[watcherRuns]
						watcher.hold(client.Controls{})
						m.run(2 * time.Second)
						if runUp > 10 && len(watcher.View(m.now).Others) != 0 {
							t.Fatal("known from far behind the wall")
						}
						runner.hold(controls)
						m.until("the enemy is visible", 5*time.Second, func() bool {
							view := watcher.View(m.now)
							truth, _ := m.truthOf(view, enemy.ID().Slot())
							if mode == client.Predicted { // both clients then draw the same moment
								truth, _ = enemy.Predicted()
							}
							return !l.Blocked(view.Eye, m.world.Eye(&truth).Add(geom.V(0.35, 0, 0)))
						})
						if len(watcher.View(m.now).Others) != 1 {
							t.Error("visible, and not drawn")
						}
					})
				}
			}
		}
	}
}

func TestAnEnemyBehindAWallIsInNoPacketUntilTheirGrenadeComesOver(t *testing.T) {
	for _, mode := range []client.Mode{client.Interpolated, client.Predicted} {
		m := newMatch(t, setup{level: walled(t, -55, geom.V(-100, 0, 0), geom.V(-100, 0, -65)), rules: harmless})
		var decoder snapshot.Decoder
		entities := 0
		m.outbound = func(to transport.Peer, message wire.Message) bool {
			if to != m.peers[0] {
				return true
			}
			switch message := message.(type) {
			case *wire.Snapshot:
				decoded, err := decoder.Decode(m.world, message.Tick, message.BaselineAge, message.Entities)
				check(t, err)
				if len(decoded.Players)+len(decoded.Markers) > 0 {
					t.Fatalf("a snapshot has %+v", decoded)
				}
				entities += len(decoded.Entities)
			case *wire.Relay:
				t.Fatalf("relayed: %+v", message)
			case *wire.Events:
				for _, e := range message.Events {
					if e.Kind != schema.EventKindJoined && (e.Actor != 0 || e.Position.Z < -55) {
						t.Fatalf("told of %+v", e)
					}
				}
			}
			return true
		}
		watcher, enemy := m.join(delayed), m.join(delayed)
		check(t, watcher.SetOthers(mode))
		watcher.hold(client.Controls{})
		away := client.Controls{Yaw: geom.Degrees(10), Right: 0.3}
		for enemy.SetLoadout("engineer"); away.Slot < 3; away.Slot++ { // shoots, throws and builds
			enemy.hold(away)
			m.run(time.Second)
			m.tap(enemy, sim.Fire|sim.Jump, away)
			m.run(time.Second)
		}
		m.server.Order(sim.Command{Kind: sim.Place, What: sim.Buildable, Team: sim.TeamB, Player: enemy.ID(), Feet: geom.V(-110, 0, -65)})
		m.run(5 * time.Second)
		if entities != 0 || enemy.count(client.Exploded) == 0 || len(m.frame().Entities) == 0 {
			t.Fatalf("%d entities were sent; the enemy saw %d explosions", entities, enemy.count(client.Exploded))
		}

		m.server.Order(sim.Command{Kind: sim.Place, What: sim.Projectile, Team: sim.TeamB, Player: enemy.ID(), Feet: geom.V(-100, 1, -65), Velocity: geom.V(0, 22, 14)})
		m.until("the grenade is drawn", 2*time.Second, func() bool { return len(watcher.View(m.now).Entities) == 1 })
		if at := watcher.View(m.now).Entities[0].Position; mode == client.Interpolated && (at.Y > 7 || at.Y < 1.5) {
			t.Errorf("it appeared at %v", at)
		}
		m.run(5 * time.Second)
		if watcher.count(client.Exploded) != 1 {
			t.Errorf("%d explosions", watcher.count(client.Exploded))
		}
	}
}

func TestTeammatesAreMarkedAnywhereAndEnemiesNowhere(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 800)})
	for range 40 {
		m.join(typical)
	}
	random := geom.Random(1)
	for _, p := range m.players {
		m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(random.Between(-800, 800), 0, random.Between(-800, 800))})
	}
	gone := m.players[2]
	m.run(time.Second)
	gone.Leave()
	m.run(3 * time.Second)
	view := m.players[0].View(m.now)
	for _, marker := range view.Markers {
		if truth := m.frame().Player(marker.ID); truth.Team != view.Local.Team || truth.Feet.Sub(marker.Feet).Length() > 1 || !marker.Alive {
			t.Errorf("%+v marks %+v", marker, *truth)
		}
	}
	if len(view.Markers) != 18 || len(view.Others) > 8 {
		t.Errorf("%d markers, and %d drawn", len(view.Markers), len(view.Others))
	}
}

func TestATeleportBringsAFullFrameAndASpawnHasItsSurroundingsAtOnce(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 600)})
	p := m.join(delayed)
	m.join(delayed)
	mate := m.join(delayed)
	mate.hold(client.Controls{Forward: 0.2})
	m.run(time.Second)
	before := p.Stats().FullFrames
	m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: geom.V(2000, 0, 0)}) // off the edge
	m.run(time.Second)
	if p.Stats().FullFrames == before {
		t.Error("no full snapshot")
	}
	before = p.Stats().FullFrames
	m.until("the player is back", 10*time.Second, func() bool { return p.count(client.Spawned) == 2 })
	if !slices.ContainsFunc(p.View(m.now).Others, func(o client.Other) bool { return o.ID == mate.ID() }) || p.Stats().FullFrames != before {
		t.Errorf("spawned beside no one, after %d full snapshots", p.Stats().FullFrames-before)
	}
}

func TestAnAimThatIsNeverRunShowsNothing(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 100)})
	watcher, _ := m.join(delayed), m.join(delayed)
	watcher.hold(client.Controls{Yaw: geom.HalfTurn})
	var encoder wire.Encoder
	m.inbound = func(event transport.Event, message wire.Message) bool {
		inputs, ok := message.(*wire.Inputs)
		if ok { // the first copy is run, and the second looks the other way
			m.server.Handle(m.now, event)
			inputs.Inputs[len(inputs.Inputs)-1].Yaw = 0
			_, event.Data = encoder.Encode(inputs)
			m.server.Handle(m.now, event)
		}
		return !ok
	}
	m.run(2 * time.Second)
	if len(watcher.View(m.now).Others) != 0 {
		t.Error("knows of an enemy far behind their back")
	}
	watcher.hold(client.Controls{})
	m.run(time.Second)
	if len(watcher.View(m.now).Others) != 1 {
		t.Error("does not know of the enemy ahead")
	}
}
