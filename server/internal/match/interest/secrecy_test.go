package interest

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/common/workers"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A party is the fixture's map, with a kind of entity for each visibility and an observer for each player. Everyone
// looks along -Z until the test turns them.
type party struct {
	frame     sim.Frame
	scene     *Scene
	observers []Observer
	interests []snapshot.Interest
}

func kindWith(v decl.Visibility) sim.EntityKind { return sim.Mover + 1 + sim.EntityKind(v) }

func newParty(t *testing.T, teams ...sim.Team) *party {
	t.Helper()
	g := game.New("secrets")
	for v := range decl.ServerOnly + 1 {
		g.Kind(fmt.Sprint("kind", v), game.Traits{Visibility: v, Motion: game.Kinematic, Variant: game.Variant{SizeM: geom.V(0.3, 0.1, 0.3)}})
	}
	plain := newFixture(t).scene.world
	world, err := g.NewWorld(plain.Level(), *plain.Rules(), 1)
	if err != nil {
		t.Fatal(err)
	}
	p := &party{scene: NewScene(world, workers.New(1)), observers: make([]Observer, len(teams)), interests: make([]snapshot.Interest, len(teams))}
	for _, team := range teams {
		p.frame.Players = append(p.frame.Players, sim.Player{Team: team, Health: 1, Generation: 1, HeightCm: 180})
	}
	return p
}

// place adds an entity of the first player's.
func (p *party) place(v decl.Visibility, at geom.Vec3) *sim.Entity {
	p.frame.Entities = append(p.frame.Entities, sim.Entity{
		ID: sim.NewID(sim.FirstEntitySlot+len(p.frame.Entities), 1), Kind: kindWith(v), Position: at, Rotation: geom.Quat{W: 1},
		Owner: p.frame.ID(0), Team: p.frame.Players[0].Team,
	})
	return &p.frame.Entities[len(p.frame.Entities)-1]
}

func (p *party) run(snapshots int) {
	for range snapshots {
		for range snapshot.Interval {
			p.scene.Fill(&p.frame)
		}
		for slot := range p.observers {
			p.observers[slot].Update(&p.interests[slot], p.scene, Viewpoint{Slot: slot, Input: sim.Idle(&p.frame.Players[slot])})
		}
		for slot := range p.observers {
			p.scene.Share(&p.observers[slot])
		}
	}
}

func (p *party) requireKnownTo(t *testing.T, when string, e *sim.Entity, want ...int) {
	t.Helper()
	var got []int
	for slot := range p.observers {
		if p.observers[slot].Knows(e.ID) {
			got = append(got, slot)
		}
	}
	if !slices.Equal(got, want) {
		t.Errorf("%s, %s is known to the slots %v, and should be to %v", when, p.scene.world.Kind(e.Kind).Name, got, want)
	}
}

var (
	behindWall = geom.V(6, 0, -3)
	inFront    = geom.V(0, 0, -30)
)

// Slot 0 owns the entity. Slot 2 faces it, and the others face away.
func TestEachVisibilityTellsItsOwn(t *testing.T) {
	type stages struct{ hidden, seen, hiddenAgain []int }
	all := []int{0, 1, 2, 3, 4}
	for v, want := range map[decl.Visibility][2]stages{
		decl.Public:     {{all, all, all}, {all, all, all}},
		decl.OnceSeen:   {{all[:2], all[:4], all[:4]}, {all[:1], []int{0, 2}, []int{0, 2}}},
		decl.InSight:    {{all[:2], all[:3], all[:2]}, {all[:1], []int{0, 2}, all[:1]}},
		decl.TeamOnly:   {{all[:2], all[:2], all[:2]}, {all[:1], all[:1], all[:1]}},
		decl.OwnerOnly:  {{all[:1], all[:1], all[:1]}, {all[:1], all[:1], all[:1]}},
		decl.ServerOnly: {},
	} {
		for i, teams := range [][]sim.Team{{3, 3, sim.MaxTeams, sim.MaxTeams, 1}, slices.Repeat([]sim.Team{sim.Solo}, 5)} {
			p := newParty(t, teams...)
			for _, slot := range []int{0, 1, 3, 4} {
				p.frame.Players[slot].Yaw = geom.HalfTurn
			}
			e := p.place(v, behindWall)
			p.run(20)
			p.requireKnownTo(t, "behind a wall", e, want[i].hidden...)
			e.Position = geom.V(0, 0, -90)
			p.run(2)
			p.requireKnownTo(t, "in the open", e, want[i].seen...)
			e.Position = behindWall
			p.run(2 * retestSnapshots)
			p.requireKnownTo(t, "hidden again", e, want[i].hiddenAgain...)
		}
	}
}

func TestAConcealedEntityIsSeenOnlyOnALivingPlayersScreen(t *testing.T) {
	for name, c := range map[string]struct {
		at   geom.Vec3
		dead bool
		want []int
	}{
		"ahead":                       {at: inFront, want: []int{0, 1}},
		"ahead of a corpse":           {at: inFront, dead: true, want: []int{0}},
		"a step behind":               {at: geom.V(0, 0, 1), want: []int{0}},
		"just beside the screen":      {at: geom.Direction(geom.Degrees(65), 0).Scale(20), want: []int{0}},
		"near, and behind a wall":     {at: behindWall, want: []int{0}},
		"in the open, beyond a range": {at: geom.V(0, 0, -255), want: []int{0}},
	} {
		p := newParty(t, sim.TeamA, sim.TeamB)
		p.frame.Players[0].Feet = c.at
		if c.dead {
			p.frame.Players[1].Health = 0
		}
		e := p.place(decl.OnceSeen, c.at)
		p.run(40)
		p.requireKnownTo(t, name, e, c.want...)
	}
}

func TestAMinefieldIsAllFoundInTheEnd(t *testing.T) {
	p := newParty(t, sim.TeamA, sim.TeamB)
	for i := range 600 {
		p.place(decl.OnceSeen, geom.V(float32(20*(i%2)-2), 0, -20-float32(i)/4))
	}
	p.run(150)
	for i := range p.frame.Entities {
		p.requireKnownTo(t, fmt.Sprint("number ", i), &p.frame.Entities[i], []int{0, 1}[:2-i%2]...)
	}
}

func TestAChangeOfSideTakesEffectInTheNextSnapshot(t *testing.T) {
	p := newParty(t, sim.TeamA, sim.TeamA, sim.TeamB)
	for _, v := range []decl.Visibility{decl.OnceSeen, decl.TeamOnly, decl.OwnerOnly} {
		p.place(v, behindWall)
	}
	mine := &p.frame.Entities[0]
	flag := &p.frame.Entities[1]
	note := &p.frame.Entities[2]
	p.run(9)
	p.frame.Players[1].Team = sim.TeamB
	p.run(1)
	p.requireKnownTo(t, "after a change of team", mine, 0)
	p.requireKnownTo(t, "after a change of team", flag, 0)
	for i := range p.frame.Entities {
		p.frame.Entities[i].Team = sim.TeamB
		p.frame.Entities[i].Owner = p.frame.ID(2)
	}
	p.run(1)
	p.requireKnownTo(t, "once captured", mine, 0, 1, 2)
	p.requireKnownTo(t, "once captured", flag, 1, 2)
	p.requireKnownTo(t, "once captured", note, 2)
}

func TestOnlyTeammatesAreMarkedOrSentLessOften(t *testing.T) {
	for _, c := range []struct {
		own, other sim.Team
		teammates  bool
	}{{sim.MaxTeams, sim.MaxTeams, true}, {1, 3, false}, {sim.Solo, sim.Solo, false}} {
		p := newParty(t, c.own, c.other, c.other)
		p.frame.Players[1].Feet = geom.V(0, 0, -200)
		p.frame.Players[2].Feet = geom.V(0, 0, 900)
		markers, idle := 0, 0
		for range 4 * markerSnapshots {
			p.run(1)
			markers += len(p.interests[0].Markers)
			if seen := p.interests[0].Players; len(seen) != 1 || seen[0].Coarse != c.teammates {
				t.Fatalf("%+v: %+v", c, seen)
			} else if seen[0].Idle {
				idle++
			}
		}
		if want := map[bool][2]int{true: {4, 3 * markerSnapshots}}[c.teammates]; [2]int{markers, idle} != want {
			t.Errorf("%+v: %d markers, and idle in %d snapshots", c, markers, idle)
		}
	}
}

func TestPairsOfSlotsTakeTurnsToBeSent(t *testing.T) {
	for number := range uint32(12) {
		for slot := range sim.MaxPlayers {
			idle := idleSetsAt(number, slot/blockSlots*blockSlots)
			for step, intervals := range sendIntervals {
				for view, interval := range intervals {
					if got := idle[step][view]&bit(true, slot) != 0; got != ((number+uint32(slot/2))%interval != 0) {
						t.Fatalf("snapshot %d, slot %d, one in %d: idle is %v", number, slot, interval, got)
					}
				}
			}
		}
	}
}
