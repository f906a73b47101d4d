package scriptmode_test

import (
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// The flags of the library's mode stand at the spawn points of the rig's map.
var (
	annsBase = geom.Vec3{}
	bobsBase = geom.V(0, 0, -20)
	midfield = geom.V(-30, 0, -10)
)

func newFlagRig(t *testing.T) *rig {
	files, err := library.With(nil, "capture_the_flag", "downed")
	check(t, err)
	g, err := scripted.Compile(nil, files)
	check(t, err)
	return newRigOf(t, g)
}

func (r *rig) walkTo(id sim.ID, places ...geom.Vec3) {
	for _, feet := range places {
		r.Order(sim.Command{Kind: sim.Teleport, Player: id, Feet: feet})
		r.tick(3)
	}
}

// expectFlag checks who carries a team's flag, and where it is on the ground.
func (r *rig) expectFlag(team sim.Team, carrier sim.ID, at geom.Vec3) {
	r.t.Helper()
	flags := r.entities("flag")
	for _, flag := range flags {
		if flag.Team == team && flag.Owner == carrier && flag.Position.Sub(at).Flat().Length() < 0.1 && len(flags) == 2 && r.failures == nil {
			return
		}
	}
	r.t.Errorf("want the flag of team %d at %v with %v; the flags are %+v, and the failures %q", team, at, carrier, flags, r.failures)
}

func TestAFlagIsCapturedOnlyWhileTheOwnIsAtHome(t *testing.T) {
	r := newFlagRig(t)
	r.walkTo(ann, midfield)
	r.walkTo(bob, annsBase, geom.V(30, 0, 0))
	r.walkTo(ann, bobsBase, annsBase)
	r.expectFlag(sim.TeamB, ann, annsBase)

	r.leave(bob)
	r.tick(3)
	r.expectFlag(sim.TeamA, 0, geom.V(30, 0, 0))
	r.walkTo(ann, geom.V(30, 0, 0))
	r.expectFlag(sim.TeamA, 0, annsBase)
	before := r.State.Scores[0]
	r.walkTo(ann, annsBase)
	r.expectFlag(sim.TeamB, 0, bobsBase)
	if before != 0 || r.State.Scores[0] != 1 {
		t.Errorf("the score went from %d to %d", before, r.State.Scores[0])
	}
}

func TestOneWhoIsDownedDropsTheFlagAndItGoesHomeInTime(t *testing.T) {
	r := newFlagRig(t)
	r.walkTo(ann, bobsBase.Add(geom.V(1, 0, 0)), midfield)
	downed := r.World.Declaration().Player.Field("downed.is_downed")
	words := r.Frame.Player(ann).Words
	downed.SetBits(words[:], 0, 1)
	r.Order(sim.AppendSet(nil, ann, downed, words[:])[0])
	r.tick(19 * sim.TickRate)
	r.expectFlag(sim.TeamB, 0, midfield)
	r.tick(2 * sim.TickRate)
	r.expectFlag(sim.TeamB, 0, bobsBase)
}

func TestAFlagThatFallsOffTheMapGoesHome(t *testing.T) {
	r := newFlagRig(t)
	r.walkTo(ann, bobsBase.Add(geom.V(1, 0, 0)), geom.V(200, 0, 0))
	r.expectFlag(sim.TeamB, ann, geom.V(200, 0, 0))
	r.tick(3 * sim.TickRate)
	r.expectFlag(sim.TeamB, 0, bobsBase)
}
