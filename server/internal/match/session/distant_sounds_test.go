//go:build cgo

package session_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

func TestGunfireAndExplosionsBeyondSightAreHeardFromTheirDirection(t *testing.T) {
	place := geom.V(-190, 0, -150)
	wantYaw, _ := geom.Aim(place.Sub(geom.V(-40, 0, 0)))
	for name, c := range map[string]struct {
		weapon              string
		rangeM              float32
		gunfire, explosions bool
	}{
		"a rifle":          {"rifle", 600, true, false},
		"a rocket":         {"rocket_launcher", 600, true, true},
		"a thrown grenade": {"grenade", 600, false, true},
		"a knife":          {"knife", 600, false, false},
		"out of earshot":   {"rocket_launcher", 150, false, false},
		"switched off":     {"rocket_launcher", 0, false, false},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: walled(t, -20, geom.V(-40, 0, 0), place), rules: func(r *rules.Rules) {
				harmless(r)
				r.Interest.GunfireM = c.rangeM
				r.Loadouts[0].Weapons = []string{c.weapon}
			}})
			d := m.openDossier()
			listener, shooter := m.join(delayed), m.join(delayed)
			d.about = []sim.ID{shooter.ID()}
			m.run(time.Second)
			shooter.hold(client.Controls{Buttons: sim.Fire, Pitch: geom.Degrees(-45)})
			m.run(time.Second)
			shooter.hold(client.Controls{})
			m.run(3 * time.Second)

			rounds, explosions := listener.count(client.DistantGunfire), listener.count(client.DistantExplosion)
			if fired := shooter.count(client.Shot) + shooter.count(client.Launched); fired == 0 || c.gunfire && rounds != fired || !c.gunfire && rounds > 0 {
				t.Errorf("%d of %d rounds were heard", rounds, fired)
			}
			if c.explosions != (explosions == 1) || len(d.mentions) > 0 || shooter.count(client.DistantGunfire)+shooter.count(client.DistantExplosion) > 0 {
				t.Errorf("%d explosions; the packets had %+v", explosions, d.mentions)
			}
			for _, e := range listener.events {
				if e.Kind != client.DistantGunfire && e.Kind != client.DistantExplosion {
					continue
				}
				off := (e.Yaw - wantYaw).Signed()
				named := e.Kind == client.DistantExplosion && e.RadiusM > 0 || m.world.Rules().Weapons[e.Weapon-1].Name == c.weapon
				if max(off, -off) > geom.Degrees(16).Signed() || e.DistanceM < 120 || e.DistanceM > 320 || e.Actor != 0 || !named {
					t.Errorf("heard %+v, for a yaw of %d", e, wantYaw)
				}
			}
		})
	}
}

func TestWhatIsSeenIsNotAlsoHeardFromAfar(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 100), rules: withSmoke(9)})
	watcher, shooter := m.join(delayed), m.join(delayed)
	watcher.hold(client.Controls{})
	tracers := watcher.countTracers()
	m.run(time.Second)
	m.tap(shooter, sim.Fire, client.Controls{})
	shooter.hold(client.Controls{Slot: 1})
	m.run(time.Second)
	m.tap(shooter, sim.Fire, client.Controls{Slot: 1})
	m.run(4 * time.Second)
	got := []int{*tracers, watcher.count(client.Exploded), watcher.count(client.DistantGunfire), watcher.count(client.DistantExplosion)}
	if !slices.Equal(got, []int{1, 1, 0, 0}) {
		t.Errorf("the tracers, explosions and distant sounds of each are %v", got)
	}
}

func TestOnlyAGunGivesAwayItsHolderThroughAWall(t *testing.T) {
	for weapon, isLoud := range map[string]bool{"rifle": true, "rocket_launcher": true, "knife": false, "grenade": false} {
		m := newMatch(t, setup{level: walled(t, -20, geom.V(-100, 0, 0), geom.V(-100, 0, -35)), rules: func(r *rules.Rules) {
			r.Loadouts[0].Weapons = []string{weapon}
		}})
		listener, enemy := m.join(delayed), m.join(delayed)
		m.run(time.Second)
		m.tap(enemy, sim.Fire, client.Controls{})
		m.run(500 * ms)
		if heard := len(listener.View(m.now).Others) > 0; heard != isLoud || enemy.count(client.Shot)+enemy.count(client.Launched) != 1 {
			t.Errorf("%s: heard is %v, after %+v", weapon, heard, enemy.events)
		}
	}
}

func TestALaunchMakesNoNoiseUnderRulesOfVersion1(t *testing.T) {
	old, err := rules.Parse("", []byte("[loadouts.rifleman]\nweapons = ['rocket_launcher']"))
	if err != nil {
		t.Fatal(err)
	}
	m := newMatch(t, setup{level: walled(t, -20, geom.V(-100, 0, 0), geom.V(-100, 0, -35)), rules: func(r *rules.Rules) { *r = old }})
	listener, enemy := m.join(delayed), m.join(delayed)
	m.run(time.Second)
	m.tap(enemy, sim.Fire, client.Controls{})
	m.run(500 * ms)
	if others := listener.View(m.now).Others; len(others) > 0 || enemy.count(client.Launched) != 1 {
		t.Errorf("the listener knows of %+v, after %+v", others, enemy.events)
	}
}

var ambience = flag.Duration("ambience", 0, "measure the bandwidth of distant sounds and kill cams with 128 bots, for this long")

func TestDistantSoundsAndKillCamsTakeLittleBandwidth(t *testing.T) {
	players := 24
	length := 6 * time.Second
	name := "courtyard"
	quiet := func(r *rules.Rules) { // or everyone in the courtyard would know of everyone
		r.Interest.RangeM = 25
		r.Interest.NoiseM = 0
	}
	if *ambience > 0 {
		quiet = nil
		players = sim.DefaultPlayers
		length = *ambience
		name = "valley"
	}
	l, err := maps.Open(name, rules.Default())
	check(t, err)
	m := newMatch(t, setup{level: l, rules: quiet})
	m.joinBots(players, delayed)
	m.run(length)
	var encoder wire.Encoder
	size := func(message wire.Message) int {
		_, data := encoder.Encode(message)
		return len(data)
	}
	soundBytes, trackBytes := map[transport.Peer]int{}, map[sim.ID]int{}
	var tracks []int
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		switch message := message.(type) {
		case *wire.Snapshot:
			silent := *message
			silent.Sounds = nil
			soundBytes[to] += size(message) - size(&silent)
		case *wire.KillCam:
			victim := sim.ID(to)
			trackBytes[victim] += len(message.Data)
			if trackBytes[victim] == message.TrackBytes {
				tracks = append(tracks, message.TrackBytes)
				trackBytes[victim] = 0
			}
		}
		return true
	}
	down, worstDown, _ := m.measure(length, m.players...)
	var sum, most float64
	for _, bytes := range soundBytes {
		kbps := float64(bytes) * 8 / 1000 / length.Seconds()
		sum += kbps
		most = max(most, kbps)
	}
	slices.Sort(tracks)
	if most == 0 || most > 1.3 || len(tracks) == 0 || tracks[len(tracks)-1] > 1500 {
		t.Fatalf("sounds took up to %.2f kbps, and the tracks had %v bytes", most, tracks)
	}
	t.Logf("of %.0f kbps (at most %.0f), sounds took %.2f (at most %.2f); %d kill cams had a median of %d bytes, and at most %d",
		down, worstDown, sum/float64(players), most, len(tracks), tracks[len(tracks)/2], tracks[len(tracks)-1])
}
