package parity

import (
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A stage generates the inputs and commands of the drills. Each drill in turn plays on it.
type stage struct {
	world *sim.World
	sites []site

	// The state of the tick being generated.
	site
	frame    *sim.Frame
	tick     int
	inputs   []sim.Input
	commands []sim.Command
}

func newStage(world *sim.World, list []drill, slots int) *stage {
	return &stage{world: world, sites: sitesOf(list), inputs: make([]sim.Input, slots)}
}

// next is as that of a driver.
func (s *stage) next(f *sim.Frame) ([]sim.Input, []sim.Command) {
	const viewAge = 9
	s.frame = f
	s.tick = int(f.Age)
	s.commands = s.commands[:0]
	for slot := range s.inputs {
		s.inputs[slot] = sim.Input{ViewTime: viewTimeAt(viewAge, f)}
	}
	for _, site := range s.sites {
		s.site = site
		if s.tick == 0 {
			s.spawnActors()
		} else {
			s.play(s)
		}
	}
	return s.inputs, s.commands
}

// viewTimeAt returns the view time of a client that draws others about age ticks late.
func viewTimeAt(age uint8, f *sim.Frame) sim.ViewTime {
	phase := uint8(f.Age % snapshotTicks)
	return sim.ViewTime{Age: age + phase, Span: snapshotTicks, Known: snapshotTicks, Blend: 20 + uint16(phase)*(sim.FullBlend/snapshotTicks)}
}

func (s *stage) spawnActors() {
	for i, a := range s.actors {
		s.order(sim.Command{Kind: sim.Join, Player: s.id(i), Team: a.team})
		s.order(sim.Command{Kind: sim.Spawn, Player: s.id(i), Feet: s.origin.Add(a.feet)})
		if a.weapon != "" {
			s.order(sim.Command{Kind: sim.Give, Player: s.id(i), Variant: uint8(rules.Index(s.world.Rules().Weapons, a.weapon))})
		}
	}
}

func (s *stage) order(c sim.Command) { s.commands = append(s.commands, c) }

func (s *stage) input(actor int) *sim.Input { return &s.inputs[s.firstSlot+actor] }

func (s *stage) player(actor int) *sim.Player { return s.playerIn(s.frame, actor) }

// during reports whether this is one of some ticks.
func (s *stage) during(from, ticks int) bool { return s.tick >= from && s.tick < from+ticks }

// hold has an actor hold some buttons for some ticks.
func (s *stage) hold(actor int, buttons sim.Buttons, from, ticks int) {
	if s.during(from, ticks) {
		s.input(actor).Buttons |= buttons
	}
}

// press has an actor press some buttons briefly at each of some ticks.
func (s *stage) press(actor int, buttons sim.Buttons, at ...int) {
	for _, tick := range at {
		s.hold(actor, buttons, tick, 2)
	}
}

// walk has an actor go forward for some ticks.
func (s *stage) walk(actor, from, ticks int) {
	if s.during(from, ticks) {
		s.input(actor).Forward = sim.MaxAxis
	}
}

func (s *stage) aimAt(actor int, point geom.Vec3) {
	in := s.input(actor)
	in.Yaw, in.Pitch = geom.Aim(point.Sub(s.world.Eye(s.player(actor))))
}

// chest returns a point of an actor's torso, whatever their stance.
func (s *stage) chest(actor int) geom.Vec3 {
	p := s.player(actor)
	if p.Stance == sim.Lying {
		return p.Feet.Add(geom.V(0, 0.2, 0.3))
	}
	return s.world.Eye(p).Raised(-0.5)
}

// button returns one of the game's buttons, or none if it has no such.
func (s *stage) button(name string) sim.Buttons {
	at := slices.IndexFunc(s.world.Declaration().Buttons, func(b decl.Button) bool { return b.Name == name })
	if at < 0 {
		return 0
	}
	return 1 << (decl.FirstButtonBit + at)
}
