package parity

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A drillCoverage notes which signs of the drills a trace shows.
type drillCoverage struct {
	sites []site
	// seen has a flag for each sign of each site.
	seen [][]*bool
}

func newDrillCoverage(entry func(name string) *bool) *drillCoverage {
	c := &drillCoverage{sites: sitesOf(drills())}
	for _, site := range c.sites {
		var flags []*bool
		for _, sign := range site.signs {
			flags = append(flags, entry(fmt.Sprintf("%s (the drill %q)", sign.feature, site.name)))
		}
		c.seen = append(c.seen, flags)
	}
	return c
}

func (c *drillCoverage) observe(s *parity.Step) {
	for i, site := range c.sites {
		if site.firstSlot+len(site.actors) > len(s.Inputs) { // the drill is newer than the trace
			return
		}
		for j, seen := range c.seen[i] {
			*seen = *seen || site.signs[j].seen(&outcome{site, s})
		}
	}
}

// libraryEntry keeps what the library declares apart from what another trace's game declares under the same name. What
// all games with scripts have stays shared.
func libraryEntry(entry func(name string) *bool) func(name string) *bool {
	return func(name string) *bool {
		if slices.ContainsFunc([]string{" ladder.", " script.", " buildable"}, func(part string) bool { return strings.Contains(name, part) }) {
			return entry(name)
		}
		return entry(name + " of the library")
	}
}

// An outcome is one tick, as the signs of a drill see it.
type outcome struct {
	site
	*parity.Step
}

// now and was return an actor after and before the tick.
func (o *outcome) now(actor int) *sim.Player { return o.playerIn(o.Next, actor) }
func (o *outcome) was(actor int) *sim.Player { return o.playerIn(o.Before, actor) }

func (o *outcome) input(actor int) *sim.Input { return &o.Inputs[o.firstSlot+actor] }

func (o *outcome) entity(kind sim.EntityKind) *sim.Entity { return o.entityIn(o.Next, kind) }

// event reports whether an actor caused an event of a kind that passes a test.
func (o *outcome) event(kind sim.EventKind, actor int, test func(e sim.Event) bool) bool {
	return slices.ContainsFunc(o.Events, func(e sim.Event) bool { return e.Kind == kind && e.Actor == o.id(actor) && test(e) })
}

func (o *outcome) caused(kind sim.EventKind, actor int) bool {
	return o.event(kind, actor, func(sim.Event) bool { return true })
}

// suffered reports whether an actor is the target of a Hit or a Killed with a cause.
func (o *outcome) suffered(kind sim.EventKind, actor int, cause sim.Cause) bool {
	return slices.ContainsFunc(o.Events, func(e sim.Event) bool { return e.Kind == kind && e.Target == o.id(actor) && e.Cause == cause })
}

// signalled reports whether one of an actor's mechanics emitted a signal.
func (o *outcome) signalled(actor int, path string) bool {
	return slices.ContainsFunc(o.Events, func(e sim.Event) bool {
		return e.Kind >= decl.FirstEvent && e.Actor == o.id(actor) && o.World.Declaration().Events[e.Kind-decl.FirstEvent].Path() == path
	})
}

// isSet reports whether one of the game's fields of a player is not zero.
func (o *outcome) isSet(p *sim.Player, path string) bool {
	field := o.World.Declaration().Player.Field(path)
	return field != nil && field.Bits(p.Words[:], 0) != 0
}

// onHills reports whether a height field is under a point, within a distance.
func (o *outcome) onHills(point geom.Vec3, withinM float32) bool {
	const aboveM = 0.1
	l := o.World.Level()
	hit, found := l.Raycast(point.Raised(aboveM), geom.V(0, -1, 0), aboveM+withinM)
	return found && hit.Triangle >= l.MeshTriangleCount()
}

func speedOf(p *sim.Player) float32 { return p.Velocity.Flat().Length() }

// endOf returns where the ray of a Shot stopped.
func endOf(e sim.Event) geom.Vec3 { return e.From.AddScaled(e.Direction, e.DistanceM) }
