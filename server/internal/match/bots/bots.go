// Package bots owns the server's own bots, which fill the slots that no client has. It says when one should
// come or go, and makes their inputs. How a bot plays is in core/bot.
package bots

import (
	"fmt"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Filler adds bots to keep a number of slots occupied while any client is connected.
type Filler struct {
	roster *roster.Roster
	slots  int
	skill  bot.Skill
	brains roster.PerClient[*bot.Bot]

	world *sim.World
	seed  uint64
	view  client.View
	// mesh gives the map's navigation mesh, or nil until that is ready. The bots then share one navigator.
	mesh      func() *nav.Mesh
	navigator *nav.Navigator
}

// New returns a filler for up to a number of slots.
func New(r *roster.Roster, slots int, skill bot.Skill) *Filler {
	return &Filler{roster: r, slots: min(slots, len(r.Slots())), skill: skill, brains: roster.NewPerClient[*bot.Bot](r)}
}

// Set changes the number of slots, and the skill of every bot.
func (f *Filler) Set(slots int, skill bot.Skill) {
	f.slots = min(slots, len(f.roster.Slots()))
	if skill == f.skill {
		return
	}
	f.skill = skill
	for _, c := range f.roster.Slots() {
		if c != nil && c.Bot {
			(*f.brains.Of(c)).SetSkill(skill)
		}
	}
}

// Begin starts a match. The seed decides how each bot plays. With a nil mesh, the bots have no routes.
func (f *Filler) Begin(world *sim.World, seed uint64, mesh func() *nav.Mesh) {
	f.mesh = mesh
	f.navigator = nil
	f.world = world
	f.seed = seed
}

// Shortfall returns how many more bots are wanted. It is negative if there are too many.
func (f *Filler) Shortfall() int {
	wanted := 0
	if len(f.roster.Connected()) > 0 {
		wanted = max(min(f.slots, f.roster.Capacity())-f.roster.Seated(), 0)
	}
	return wanted - f.roster.Bots()
}

// NewBot returns a bot for the free slot, to enter after a tick.
func (f *Filler) NewBot(newest sim.Tick) *roster.Client {
	slot := f.roster.FreeSlot()
	seed := uint64(sim.Seed(f.seed, sim.ID(slot), newest))
	c := f.roster.NewBot(fmt.Sprint("Bot ", slot+1))
	c.Loadout.Choose(uint8(seed % uint64(len(f.world.Rules().Loadouts))))
	brain := bot.New(seed)
	brain.SetSkill(f.skill)
	*f.brains.Of(c) = brain
	return c
}

// NextToLeave returns the last bot of the largest team that has any. It is nil if there are no bots.
func (f *Filler) NextToLeave() (last *roster.Client) {
	sizes := f.roster.TeamSizes()
	for _, c := range f.roster.Slots() {
		if c != nil && c.Bot && (last == nil || sizes[c.Team] >= sizes[last.Team]) {
			last = c
		}
	}
	return last
}

// SetInputs sets the bots' entries of bySlot for the tick after a frame. It keeps each entry's Seed.
func (f *Filler) SetInputs(bySlot []sim.Input, newest *sim.Frame, goalsOf func(*roster.Client) []match.Goal) {
	if f.roster.Bots() == 0 {
		return
	}
	f.view.FillShared(f.world, newest)
	f.updateNavigator(newest)
	for slot, c := range f.roster.Slots() {
		if c == nil || !c.Bot || newest.Player(c.ID) == nil {
			continue
		}
		brain := *f.brains.Of(c)
		f.view.ShowTo(f.world, newest, slot)
		brain.SetNavigator(f.navigator)
		brain.SetGoals(goalsOf(c))
		in := brain.Think(f.world, &f.view).Input()
		in.Seed = bySlot[slot].Seed
		bySlot[slot] = in
	}
}

func (f *Filler) updateNavigator(newest *sim.Frame) {
	if f.navigator == nil && f.mesh != nil {
		if mesh := f.mesh(); mesh != nil {
			f.navigator = nav.NewNavigator(mesh, f.world)
		}
	}
	if f.navigator != nil {
		f.navigator.Update(newest.Entities)
	}
}
