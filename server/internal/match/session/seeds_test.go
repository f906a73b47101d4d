//go:build cgo

package session_test

import (
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/mode"
)

// firstSpawns returns where four players start, and the seed that they were told.
func firstSpawns(t *testing.T, seed uint64) (places [4]geom.Vec3, told uint64) {
	var spawns []level.Spawn
	for i := range 64 {
		spawns = append(spawns, level.Spawn{Feet: geom.V(float32(i%8)*100, 0, float32(i/8)*100)})
	}
	l, err := field(t, 10).WithSpawns(spawns)
	check(t, err)
	m := newMatch(t, setup{level: l, seed: seed})
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if welcome, ok := message.(*wire.Welcome); ok {
			told = welcome.MatchSeed
		}
		return true
	}
	for i := range places {
		p := m.join(delayed)
		places[i] = m.frame().Player(p.ID()).Feet
	}
	return places, told
}

func TestTheSeedThatClientsAreToldDoesNotGiveTheOrderOfSpawns(t *testing.T) {
	truth, told := firstSpawns(t, 7)
	again, _ := firstSpawns(t, 7)
	guess, _ := firstSpawns(t, told)
	if again != truth || guess == truth {
		t.Errorf("the match had %v and then %v; a client's own copy had %v", truth, again, guess)
	}
}

func TestWarfaresSpawnsDifferFromMatchToMatch(t *testing.T) {
	places := map[geom.Vec3]bool{}
	for seed := range uint64(3) {
		// The map's own points are far behind the front, so Warfare picks a place in a sector.
		l, err := strip(t).WithSpawns([]level.Spawn{{Team: 1, Feet: geom.V(-800, 0, 0)}, {Team: 2, Feet: geom.V(800, 0, 0)}})
		check(t, err)
		m := newMatch(t, setup{level: l, seed: seed, mode: mode.Builtin()[1], settings: brief()})
		p := m.join(delayed)
		m.run(time.Second)
		if body := m.frame().Player(p.ID()); body.Team == sim.TeamA && body.Feet.X > -300 {
			places[body.Feet] = true
		}
	}
	if len(places) != 3 {
		t.Errorf("three matches began at %v", places)
	}
}
