package parity

import (
	"slices"

	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// A gameCoverage notes what a trace uses of all that its game declares. A field counts only when a hook changes it: the
// recorder's own Set commands, and the reset at a new life, would otherwise cover every field with none of its code
// run.
type gameCoverage struct {
	declaration *decl.Game
	// Each of these has a flag for each entry of the declaration's list.
	player, match, buttons, axes, events, kinds []*bool
	// entities has the fields of each kind.
	entities [][]*bool
}

// newGameCoverage takes its flags from entry, by name, so that several traces can share them.
func newGameCoverage(d *decl.Game, entry func(name string) *bool) *gameCoverage {
	fields := func(holder string, l *decl.Layout) (flags []*bool) {
		for i := range l.Fields {
			flags = append(flags, entry("the field "+l.Fields[i].Path()+holder))
		}
		return flags
	}
	c := &gameCoverage{declaration: d, player: fields("", &d.Player), match: fields(" of the match", &d.Match)}
	for _, button := range d.Buttons {
		c.buttons = append(c.buttons, entry("the button "+button.Name))
	}
	for _, axis := range d.Axes {
		c.axes = append(c.axes, entry("the axis "+axis.Name))
	}
	for i := range d.Events {
		c.events = append(c.events, entry("the event "+d.Events[i].Path()))
	}
	for i := range d.Kinds {
		kind, used := &d.Kinds[i], new(bool)
		if kind.Exists() && !kind.Engine {
			used = entry("the kind " + kind.Name)
		}
		c.kinds = append(c.kinds, used)
		c.entities = append(c.entities, fields(" of the kind "+kind.Name, &kind.State))
	}
	return c
}

func (c *gameCoverage) observe(s *parity.Step) {
	d := c.declaration
	isSet := func(target sim.ID) bool {
		return slices.ContainsFunc(s.Commands, func(c sim.Command) bool { return c.Kind == sim.Set && c.Entity == target })
	}
	if !isSet(0) {
		noteChanges(c.match, &d.Match, s.Before.Words[:], s.Next.Words[:])
	}
	for slot := range s.Next.Players {
		id, now := s.Next.ID(slot), &s.Next.Players[slot]
		switch was := s.Before.Player(id); {
		case was == nil || !now.Present() || isSet(id):
		case was.Life == now.Life:
			noteChanges(c.player, &d.Player, was.Words[:], now.Words[:])
		default:
			c.noteNewLife(was, now)
		}
	}
	for i := range s.Next.Entities {
		now := &s.Next.Entities[i]
		state := &d.Kinds[now.Kind].State
		*c.kinds[now.Kind] = true
		switch was := s.Before.Entity(now.ID); {
		case was == nil && !isSet(sim.LastPlaced):
			noteChanges(c.entities[now.Kind], state, state.Initial, now.Words[:])
		case was != nil && !isSet(now.ID):
			noteChanges(c.entities[now.Kind], state, was.Words[:], now.Words[:])
		}
	}
	for i := range s.Inputs {
		c.noteInput(&s.Inputs[i])
	}
	for i := range s.Events {
		if kind := s.Events[i].Kind; kind >= decl.FirstEvent {
			*c.events[kind-decl.FirstEvent] = true
		}
	}
}

// noteNewLife counts the fields that have neither their last value nor their initial one, as a hook has then set them.
func (c *gameCoverage) noteNewLife(was, now *sim.Player) {
	l := &c.declaration.Player
	for i, used := range c.player {
		f := &l.Fields[i]
		*used = *used || differs(f, was.Words[:], now.Words[:]) && differs(f, l.Initial, now.Words[:])
	}
}

func (c *gameCoverage) noteInput(in *sim.Input) {
	for i, used := range c.buttons {
		*used = *used || in.Buttons>>(decl.FirstButtonBit+i)&1 != 0
	}
	for i, used := range c.axes {
		*used = *used || in.Axes[i] != 0
	}
}

func noteChanges(flags []*bool, l *decl.Layout, before, after []uint32) {
	for i, used := range flags {
		*used = *used || differs(&l.Fields[i], before, after)
	}
}

func differs(f *decl.Field, a, b []uint32) bool {
	for part := range f.Parts() {
		if f.Bits(a, part) != f.Bits(b, part) {
			return true
		}
	}
	return false
}
