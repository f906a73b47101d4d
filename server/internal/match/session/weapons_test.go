//go:build cgo

package session_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/session"
)

func weaponNamed(r *rules.Rules, name string) *rules.Weapon {
	return &r.Weapons[rules.Index(r.Weapons, name)]
}

// rapid has a weapon fire ten times a second, with no reloading.
func rapid(name string) func(*rules.Rules) {
	return func(r *rules.Rules) {
		w := weaponNamed(r, name)
		w.RoundsPerMinute = 600
		w.ReloadS = 0
		w.RecoilUpDeg = 0.3
		w.RecoilSideDeg = 0.2
	}
}

// only gives players one of the rules' weapons, with no spread, and makes all harmless.
func only(name string) func(*rules.Rules) {
	return func(r *rules.Rules) {
		harmless(r)
		weaponNamed(r, name).SpreadDeg = 0
		r.Loadouts = []rules.Loadout{{Named: rules.Named{Name: name}, Weapons: []string{name}}}
	}
}

func (p *player) eventsOf(kind client.EventKind) []client.Event {
	return slices.DeleteFunc(slices.Clone(p.events), func(e client.Event) bool { return e.Kind != kind })
}

func TestSeenHitsOfPelletsAreConfirmed(t *testing.T) {
	t.Parallel()
	// The lanes are so near that the targets cross, and one shot often hits several.
	score := (&shootingRange{weapon: "shotgun", rules: rapid("shotgun"), distancesM: []float32{12, 15, 18, 21}, laneM: 1}).run(t)
	score.require(t, 0.999)
	if score.several < int(score.seen/20) {
		t.Errorf("only %d shots hit several players", score.several)
	}
}

func TestSeenHitsOfRoundsInFlightAreConfirmed(t *testing.T) {
	for name, distancesM := range map[string][]float32{"near": {30, 100, 200, 300}, "at 400 m": {400, 400, 400, 400}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			(&shootingRange{weapon: "sniper_rifle", rules: rapid("sniper_rifle"), distancesM: distancesM}).run(t).require(t, 0.995)
		})
	}
}

func TestSeenHitsOfBurstsThroughAFenceAreConfirmed(t *testing.T) {
	t.Parallel()
	fence := level.Destructible{Name: "fence", Health: 1, Block: level.Block{Center: geom.V(0, 2, -10), Half: geom.V(100, 2, 0.05)}}
	(&shootingRange{
		weapon: "burst_rifle", distancesM: []float32{20, 30, 40, 50}, level: furnished(t, 20, level.Fixtures{Destructibles: []level.Destructible{fence}}),
		rules: func(r *rules.Rules) { weaponNamed(r, "burst_rifle").StructureDamage = 0 },
	}).run(t).require(t, 0.995)
}

func TestSeenMeleeBlowsAreConfirmed(t *testing.T) {
	t.Parallel()
	(&shootingRange{weapon: "knife", rules: rapid("knife"), distancesM: []float32{1.5, 1.5, 1.5, 1.5}}).run(t).require(t, 0.99)
}

var crowd = flag.Int("crowd", 12, "how many bots fight in the crowd that tests pellets and rounds in flight")

// Unlike on a shooting range, targets here die, hide behind each other and the level, and may not fit in a snapshot.
// The flag -hits is for a crowd of 128, and a smaller one waits for its share.
func TestSeenHitsAreConfirmedInACrowdAndItsReplayVerifies(t *testing.T) {
	for weapon, share := range map[string]float64{"shotgun": 0.999, "burst_rifle": 0.995} {
		t.Run(weapon, func(t *testing.T) {
			t.Parallel()
			recorder := &memoryReplay{t: t}
			m := newMatch(t, setup{level: stillYard(t), configure: func(c *session.Config) { c.Recorder = recorder }, rules: func(r *rules.Rules) {
				weaponNamed(r, "burst_rifle").MuzzleSpeedMps = 150
				weaponNamed(r, "shotgun").RoundsPerMinute = 200
				weaponNamed(r, "shotgun").Damage = 3
				weaponNamed(r, weapon).EndlessAmmo = true
				r.Loadouts = []rules.Loadout{{Named: rules.Named{Name: weapon}, Weapons: []string{weapon}}}
			}})
			m.joinBots(*crowd, typical)
			var score rangeScore
			wanted := *wantedHits * uint64(*crowd) / sim.DefaultPlayers
			for score.seen < wanted && m.now < 10*time.Minute {
				m.run(5 * time.Second)
				score = rangeScore{}
				for _, p := range m.players {
					score.shots += p.Stats().Shots
					score.seen += p.Stats().HitsSeen
					score.confirmed += p.Stats().HitsConfirmed
					p.events = p.events[:0]
				}
			}
			t.Logf("%d of %d seen hits were confirmed", score.confirmed, score.seen)
			if score.seen < wanted || float64(score.seen-score.confirmed) > max((1-share)*float64(score.seen), 1) {
				t.Error("too few hits were confirmed")
			}
			recorder.verify()
		})
	}
}

func TestARoundInFlightIsShownToBothSidesAndCostsNoEntity(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 40), rules: func(r *rules.Rules) {
		only("sniper_rifle")(r)
		weaponNamed(r, "sniper_rifle").MuzzleSpeedMps = 100
	}})
	shooter, watcher := m.join(delayed), m.join(delayed)
	aim := client.Controls{Yaw: geom.QuarterTurn}
	shooter.hold(aim)
	m.run(2 * time.Second)
	shown := map[*player]map[client.EventKind]time.Duration{shooter: {}, watcher: {}}
	seen := map[*player]map[client.EventKind]client.Event{shooter: {}, watcher: {}}
	for p := range shown {
		p.onEvent = func(e client.Event) {
			shown[p][e.Kind] = m.now
			seen[p][e.Kind] = e
		}
	}
	watcher.hold(client.Controls{Yaw: geom.HalfTurn})
	m.onTick = func(f *sim.Frame) {
		if len(f.Entities) > 0 {
			t.Fatalf("the frame has %+v", f.Entities)
		}
	}
	m.tap(shooter, sim.Fire, aim)
	m.run(2 * time.Second)

	// A level shot from the eye lands after the square root of 2h/g.
	wantS := geom.Sqrt(2 * m.world.Rules().Stand.EyeHeightM / 9.81)
	for p, events := range seen {
		tracer, impact := events[client.Tracer], events[client.Impact]
		flown := float32((shown[p][client.Impact] - shown[p][client.Tracer]).Seconds())
		if !tracer.Velocity.Sub(geom.V(-100, 0, 0)).Within(0.01) || tracer.DropMps2 != 9.81 || abs32(tracer.Seconds-wantS) > 0.002 {
			t.Errorf("the tracer is %+v, and should take %v s", tracer, wantS)
		}
		if impact.Bullet != tracer.Bullet || !impact.From.Sub(geom.V(-100*wantS, 0, 0)).Within(0.05) || impact.Normal != geom.V(0, 1, 0) {
			t.Errorf("the impact is %+v", impact)
		}
		if abs32(flown-wantS) > 1.5*sim.TickSeconds {
			t.Errorf("the impact came after %v s, and should after %v", flown, wantS)
		}
	}
}

func abs32(x float32) float32 { return max(x, -x) }

func TestEachPelletHasATracerAndEachTargetOneHit(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 4), rules: only("shotgun")})
	shooter, target := m.join(delayed), m.join(delayed)
	aim := client.Controls{Pitch: geom.Degrees(-7)}
	shooter.hold(aim)
	target.hold(client.Controls{Yaw: geom.HalfTurn})
	watched := map[client.EventKind]int{}
	target.onEvent = func(e client.Event) { watched[e.Kind]++ }
	m.run(2 * time.Second)
	m.tap(shooter, sim.Fire, aim)
	m.run(time.Second)
	for kind, want := range map[client.EventKind]int{client.Shot: 1, client.Tracer: 9, client.Impact: 9, client.Hit: 1} {
		if shooter.count(kind) != want || watched[kind] != want {
			t.Errorf("of the events of kind %d, the shooter got %d and the target %d; want %d", kind, shooter.count(kind), watched[kind], want)
		}
	}
	if confirmed, _ := shooter.requireVerdicts(t); confirmed[client.PredictedHit] != 1 {
		t.Errorf("confirmed: %v", confirmed)
	}
}

func TestAPenetrationShowsItsEntryAndItsExitAndWaterASplash(t *testing.T) {
	m := newMatch(t, setup{rules: only("machine_gun"), level: furnished(t, 40, level.Fixtures{
		Destructibles: []level.Destructible{{Name: "planks", Health: 999, Block: level.Block{Center: geom.V(0, 1, -5), Half: geom.V(2, 1, 0.05)}}},
		Waters:        []level.Water{{Block: level.Block{Center: geom.V(0, 0, -15), Half: geom.V(5, 0.5, 8)}}},
	})})
	p := m.join(delayed)
	aim := client.Controls{Pitch: geom.Degrees(-6)}
	p.hold(aim)
	m.run(2 * time.Second)
	m.tap(p, sim.Fire, aim)
	type fact struct {
		passage sim.Passage
		surface string
		normal  geom.Vec3
	}
	var got []fact
	for _, e := range p.eventsOf(client.Impact) {
		got = append(got, fact{e.Passage, m.world.Rules().Surfaces[e.Surface].Name, e.Normal})
	}
	up := geom.V(0, 1, 0)
	want := []fact{{sim.Splashed, "water", up}, {sim.Entered, "wood", geom.V(0, 0, 1)}, {sim.Exited, "wood", geom.V(0, 0, -1)}, {sim.Stopped, "stone", up}}
	if !slices.Equal(got, want) {
		t.Errorf("got %+v", got)
	}
}

func TestARocketJumpIsPredicted(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 40), rules: only("rocket_launcher")})
	p := m.join(delayed)
	aim := client.Controls{Pitch: geom.Degrees(-80), Forward: -1}
	p.hold(aim)
	m.run(2 * time.Second)
	var topM float32
	m.onTick = func(f *sim.Frame) { topM = max(topM, f.Player(p.ID()).Feet.Y) }
	m.tap(p, sim.Fire, aim)
	m.run(2 * time.Second)
	m.requireNoCorrections(p)
	if confirmed, _ := p.requireVerdicts(t); topM < 1 || confirmed[client.Exploded] != 1 {
		t.Errorf("rose by %v m, with %v confirmed", topM, confirmed)
	}
}

func TestARocketHitsWhatItWasSeenToHit(t *testing.T) {
	for _, atVehicle := range []bool{false, true} {
		m := newMatch(t, setup{level: field(t, 30), rules: func(r *rules.Rules) {
			only("rocket_launcher")(r)
			rocket := &r.Projectiles[rules.Index(r.Projectiles, "rocket")]
			rocket.BlastM = 0.1
			rocket.Damage = 1
			rocket.StructureDamage = 1
			rocket.KnockbackMps = 0
			weaponNamed(r, "rocket_launcher").RecoilUpDeg = 0
		}})
		shooter, target := m.join(typical), m.join(typical)
		m.run(2 * time.Second)
		victim := target.ID()
		if atVehicle {
			m.server.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(0, 0, -32), Yaw: geom.Degrees(-90)})
			m.run(time.Second)
			m.tap(target, sim.Use, client.Controls{})
			victim = m.frame().Entities[0].ID
			target.hold(client.Controls{Forward: 1})
			m.run(3 * time.Second)
		} else {
			target.hold(client.Controls{Yaw: geom.Degrees(-90), Forward: 1, Buttons: sim.Sprint})
			m.run(time.Second)
		}
		shooter.drive = func(now time.Duration) {
			view := shooter.View(now)
			if len(view.Others) == 0 {
				return
			}
			point, velocity := view.Others[0].Feet.Raised(1.15), view.Others[0].Velocity
			if e := view.Entity(victim); e != nil {
				point, velocity = e.Position, e.Velocity
			}
			point, _ = sim.AimArc(70, 0.15*18, view.Eye, point, velocity)
			yaw, pitch := geom.Aim(point.Sub(view.Eye))
			shooter.SetControls(now, client.Controls{Yaw: yaw, Pitch: pitch, Buttons: sim.Fire})
		}
		var blast geom.Vec3
		m.onTick = func(f *sim.Frame) {
			if i := slices.IndexFunc(f.Entities, func(e sim.Entity) bool { return e.Kind == sim.Projectile }); i >= 0 {
				blast = f.Entities[i].Position
			}
		}
		m.run(2 * time.Second)
		confirmed, cancelled := shooter.requireVerdicts(t)
		hits, shown := shooter.eventsOf(client.Hit), shooter.eventsOf(client.Exploded)
		if len(hits) != 1 || hits[0].Target != victim || confirmed[client.Exploded] != 1 || len(cancelled) > 0 {
			t.Fatalf("at a vehicle %v: %+v, with %v confirmed and %v cancelled", atVehicle, hits, confirmed, cancelled)
		}
		if !shown[0].From.Sub(blast).Within(70 * sim.TickSeconds) {
			t.Errorf("it was shown to explode at %v, a tick after it was at %v", shown[0].From, blast)
		}
	}
}
