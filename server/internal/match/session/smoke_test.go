//go:build cgo

package session_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/examples"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/schema"
)

// A dossier is all that the first client's packets say of some other players, apart from the roster and the kills.
type dossier struct {
	decoder snapshot.Decoder
	about   []sim.ID
	// mentions has each part of a message that names one of them, or shows an occupied vehicle or a mine.
	mentions []any
	// sounds and killCams are the messages of those sorts, and flying counts the projectiles in snapshots.
	sounds   []wire.Sound
	killCams []wire.KillCam
	flying   int
}

func (m *match) openDossier() *dossier {
	d := new(dossier)
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		if to == m.peers[0] {
			d.read(m, message)
		}
		return true
	}
	return d
}

func (d *dossier) note(slot int, what any) {
	if slices.ContainsFunc(d.about, func(id sim.ID) bool { return id.Slot() == slot }) {
		d.mentions = append(d.mentions, what)
	}
}

func (d *dossier) read(m *match, message wire.Message) {
	switch message := message.(type) {
	case *wire.Snapshot:
		decoded, err := d.decoder.Decode(m.world, message.Tick, message.BaselineAge, message.Entities)
		check(m.t, err)
		d.readSnapshot(m, decoded)
		d.sounds = append(d.sounds, message.Sounds...)
	case *wire.Relay:
		for _, in := range message.Inputs {
			d.note(in.Slot, in)
		}
	case *wire.Events:
		for _, e := range message.Events {
			if e.Kind != schema.EventKindJoined && (slices.Contains(d.about, e.Actor) || slices.Contains(d.about, e.Target)) {
				d.mentions = append(d.mentions, e)
			}
		}
	case *wire.KillCam:
		d.killCams = append(d.killCams, *message)
		d.killCams[len(d.killCams)-1].Data = slices.Clone(message.Data)
		d.note(message.Killer.Slot(), *message)
	}
}

func (d *dossier) readSnapshot(m *match, s *snapshot.Snapshot) {
	for _, p := range s.Players {
		d.note(p.Slot(), p.State)
	}
	for _, marker := range s.Markers {
		d.note(marker.Slot, marker)
	}
	for _, entity := range s.Entities {
		e := &entity.State
		if len(d.about) > 0 && (slices.Contains(d.about, e.Owner) || e.Seats != 0 || isMine(m, e)) {
			d.mentions = append(d.mentions, *e)
		}
		if e.Kind == sim.Projectile && !e.IsCloud() {
			d.flying++
		}
	}
}

// countTracers counts those that a player is given from now on.
func (p *player) countTracers() *int {
	count := 0
	p.onEvent = func(e client.Event) {
		if e.Kind == client.Tracer {
			count++
		}
	}
	return &count
}

// smokeAt lights a smoke grenade that is no one's.
func (m *match) smokeAt(ground geom.Vec3) {
	variant := uint8(rules.Index(m.world.Rules().Projectiles, "smoke_grenade"))
	m.server.Order(sim.Command{Kind: sim.Place, What: sim.Projectile, Variant: variant, Feet: ground.Raised(0.1)})
}

func withSmoke(seconds float32, more ...func(r *rules.Rules)) func(*rules.Rules) {
	return func(r *rules.Rules) {
		harmless(r)
		r.Loadouts[0].Weapons = []string{"rifle", "grenade", "smoke_grenade"}
		r.Projectiles[rules.Index(r.Projectiles, "smoke_grenade")].SmokeS = seconds
		for _, change := range more {
			change(r)
		}
	}
}

func TestAnEnemyInOrBehindSmokeIsInNoPacket(t *testing.T) {
	const apartM = 80
	noLineOfSight := func(r *rules.Rules) { r.Interest.LineOfSight = false }
	for name, c := range map[string]struct {
		smokeZ          float32
		rules           func(*rules.Rules)
		inJeep, isKnown bool
	}{
		"in it":                            {smokeZ: -apartM},
		"behind it":                        {smokeZ: -apartM / 2},
		"with the watcher in it":           {smokeZ: -1},
		"in a jeep behind it":              {smokeZ: -apartM / 2, inJeep: true},
		"in it, with no line of sight":     {smokeZ: -apartM, rules: noLineOfSight},
		"behind it, with no line of sight": {smokeZ: -apartM / 2, rules: noLineOfSight, isKnown: true},
		"before it":                        {smokeZ: -apartM - 9, isKnown: true},
	} {
		t.Run(name, func(t *testing.T) {
			var fixtures level.Fixtures
			if c.inJeep {
				fixtures.Vehicles = []level.VehicleSpawn{{Vehicle: "jeep", Ground: geom.V(0, 0, 3-apartM)}}
			}
			change := withSmoke(60)
			if c.rules != nil {
				change = withSmoke(60, c.rules)
			}
			m := newMatch(t, setup{game: examples.Game, level: furnished(t, apartM, fixtures), rules: change})
			d := m.openDossier()
			watcher, enemy := m.join(typical, showingOthers(client.Predicted)), m.join(typical)
			watcher.hold(client.Controls{})
			facing := client.Controls{Yaw: geom.HalfTurn, Pitch: geom.Degrees(-20)}
			m.run(time.Second)
			if c.inJeep {
				m.tap(enemy, sim.Use, facing)
			}
			m.smokeAt(geom.V(0, 0, c.smokeZ))
			m.run(6 * time.Second)
			if seated := m.frame().Player(enemy.ID()).Vehicle != 0; seated != c.inJeep {
				t.Fatalf("seated: %v", seated)
			}

			d.about = []sim.ID{enemy.ID()}
			tracers := watcher.countTracers()
			m.tap(enemy, m.buttonNamed("lay_mine"), facing)
			enemy.hold(client.Controls{Yaw: geom.QuarterTurn, Buttons: sim.Fire})
			m.run(time.Second)
			// The grenade flies out to one side, where the watcher can see it.
			throwing := client.Controls{Yaw: geom.QuarterTurn, Pitch: geom.Degrees(20), Slot: 1}
			enemy.hold(throwing)
			m.run(500 * ms)
			m.tap(enemy, sim.Fire, throwing)
			m.run(4 * time.Second)

			if (len(d.mentions) > 0) != c.isKnown || (*tracers > 0) != c.isKnown {
				t.Errorf("%d tracers, and %d mentions: %+v", *tracers, len(d.mentions), d.mentions[:min(len(d.mentions), 2)])
			}
			if !c.inJeep && (c.isKnown == (len(d.sounds) > 0) || c.smokeZ < -1 && d.flying == 0) {
				t.Errorf("the watcher heard %+v, and saw the grenade in %d snapshots", d.sounds, d.flying)
			}
		})
	}
}

func TestNoOneComesOutOfSmokeUndrawn(t *testing.T) {
	sprint := func(yawDeg float32) client.Controls {
		return client.Controls{Forward: 1, Buttons: sim.Sprint, Yaw: geom.Degrees(yawDeg)}
	}
	for name, c := range map[string]struct {
		smokeZ         float32
		watcher, enemy client.Controls
	}{
		"as it thins":         {smokeZ: -40},
		"out of its front":    {smokeZ: -58, enemy: sprint(180)},
		"round its side":      {smokeZ: -50, enemy: sprint(90)},
		"as the watcher runs": {smokeZ: -9, watcher: client.Controls{Forward: 1, Right: 1, Buttons: sim.Sprint, Yaw: geom.Degrees(-45)}},
	} {
		for _, link := range []netsim.Conditions{typical, {Latency: 250 * ms}} {
			for _, mode := range []client.Mode{client.Interpolated, client.Predicted} {
				t.Run(fmt.Sprint(name, link.Latency, mode), func(t *testing.T) {
					m := newMatch(t, setup{level: field(t, 60), rules: withSmoke(11)})
					watcher, enemy := m.join(link, showingOthers(mode)), m.join(link)
					watcher.hold(client.Controls{})
					m.smokeAt(geom.V(0, 0, c.smokeZ))
					m.run(6 * time.Second)
					if len(watcher.View(m.now).Others) != 0 {
						t.Fatal("the smoke hides nothing")
					}
					watcher.hold(c.watcher)
					enemy.hold(c.enemy)
					m.until("the enemy shows through the smoke as drawn", 10*time.Second, func() bool {
						view := watcher.View(m.now)
						truth, _ := m.truthOf(view, enemy.ID().Slot())
						if mode == client.Predicted {
							truth, _ = enemy.Predicted()
						}
						return slices.ContainsFunc([]geom.Vec3{{X: -0.5}, {X: 0.5}, {X: -0.5, Y: 1.8}, {X: 0.5, Y: 1.8}, {Y: 1.8, Z: 0.5}}, func(part geom.Vec3) bool {
							return !m.world.InSmoke(view.Entities, view.Eye, truth.Feet.Add(part))
						})
					})
					if len(watcher.View(m.now).Others) != 1 {
						t.Error("visible, and not drawn")
					}
				})
			}
		}
	}
}

func TestAThrowersSmokeIsPredictedAndEveryoneHasTheSameCloud(t *testing.T) {
	m := newMatch(t, setup{level: walled(t, -60, geom.V(-100, 0, 0), geom.V(-100, 0, -120)), rules: withSmoke(9)})
	thrower, enemy := m.join(delayed), m.join(delayed)
	cloudOf := func(entities []sim.Entity) *sim.Entity {
		if at := slices.IndexFunc(entities, func(e sim.Entity) bool { return e.IsCloud() }); at >= 0 {
			return &entities[at]
		}
		return nil
	}
	throwing := client.Controls{Slot: 2}
	thrower.hold(throwing)
	m.run(time.Second)
	m.tap(thrower, sim.Fire, throwing)
	m.until("the thrower has smoke", 3*time.Second, func() bool { return cloudOf(thrower.View(m.now).Entities) != nil })
	if cloudOf(m.frame().Entities) != nil {
		t.Error("the server had it first")
	}
	m.run(6 * time.Second)
	truth := cloudOf(m.frame().Entities)
	for _, p := range []*player{thrower, enemy} { // the enemy cannot see the grenade, but its smoke rises over the wall
		if e := cloudOf(p.View(m.now).Entities); e == nil || e.Position != truth.Position || truth.Timer-e.Timer > 10 || (e.Owner != 0) != (p == thrower) {
			t.Errorf("a client has %+v for %+v", e, truth)
		}
	}
	m.run(4 * time.Second)
	if len(m.frame().Entities)+len(thrower.View(m.now).Entities)+len(enemy.View(m.now).Entities)+thrower.count(client.Exploded) != 0 {
		t.Errorf("it has not just gone: %+v", thrower.events)
	}
	m.requireNoCorrections(thrower)
}
