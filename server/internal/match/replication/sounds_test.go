package replication

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

func knowsNoOne(sim.ID) bool { return false }

// reportsOf returns all that three listeners, who walk about, are told of a minute of fire from some shooters.
func reportsOf(shooters func(period int) map[sim.ID]geom.Vec3) (sounds []wire.Sound) {
	s := newSoundscape(600, 7)
	var listeners [3]listener
	for period := range 240 {
		for id, at := range shooters(period) {
			s.addGunfire(&sim.Event{Actor: id, From: at.Add(s.origin), Weapon: 1})
		}
		for range wire.SoundTicks {
			s.beginTick()
		}
		for i := range listeners {
			at := geom.Direction(geom.Degrees(float32(120*i+period)), 0).Scale(float32(60 + period))
			sounds = s.report(sounds, &listeners[i], sim.NewID(100+i, 1), at, knowsNoOne)
		}
	}
	return sounds
}

func TestAllReportsTogetherSayNoMoreThanTheCell(t *testing.T) {
	standing := func(id sim.ID, x, y, z float32) func(int) map[sim.ID]geom.Vec3 {
		return func(int) map[sim.ID]geom.Vec3 { return map[sim.ID]geom.Vec3{id: geom.V(x, y, z)} }
	}
	want := reportsOf(standing(1, 0.1, 0, 0.1))
	if len(want) != 3*240 {
		t.Fatalf("%d reports", len(want))
	}
	for name, shooters := range map[string]func(int) map[sim.ID]geom.Vec3{
		"another player in the far corner, and higher up": standing(2, 31.9, 40, 31.9),
		"players who take turns and walk about": func(period int) map[sim.ID]geom.Vec3 {
			return map[sim.ID]geom.Vec3{sim.ID(1 + period%9): geom.V(float32(period%31)+0.5, 0, float32(period*7%31)+0.5)}
		},
	} {
		if !slices.Equal(reportsOf(shooters), want) {
			t.Errorf("%s: the reports differ", name)
		}
	}
	if slices.Equal(reportsOf(standing(1, 32.1, 0, 0.1)), want) {
		t.Error("the next cell sounds the same")
	}
}

func TestAReportHasTheLoudestSoundsOnceAndInAnOrderThatNamesNoOne(t *testing.T) {
	random := geom.Random(1)
	var shots []sim.Event
	for slot := range 300 {
		shots = append(shots, sim.Event{Actor: sim.NewID(slot, 1), From: geom.V(random.Between(90, 500), 0, random.Between(-300, 300)), Weapon: uint8(1 + slot%3)})
	}
	report := func() []wire.Sound {
		s := newSoundscape(600, 7)
		for i := range shots {
			s.addGunfire(&shots[i])
		}
		s.addExplosion(&sim.Event{From: geom.V(-300, 0, 0), DistanceM: 7})
		for range wire.SoundTicks {
			s.beginTick()
		}
		var l listener
		sounds := s.report(nil, &l, sim.NewID(400, 1), geom.Vec3{}, knowsNoOne)
		return s.report(sounds, &l, sim.NewID(400, 1), geom.Vec3{}, knowsNoOne)
	}
	sounds := report()
	if len(sounds) != wire.MaxSounds || !sounds[0].Explosion || slices.ContainsFunc(sounds[1:], func(s wire.Sound) bool { return s.DistanceM() > 200 }) {
		t.Errorf("%+v", sounds)
	}
	slices.Reverse(shots)
	if !slices.Equal(report(), sounds) {
		t.Error("the order of the shooters shows")
	}
}
