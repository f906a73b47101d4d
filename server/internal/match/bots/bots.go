// Package bots owns the server's own bots, which fill the slots that no client has. It says when one should
// come or go, and makes their inputs. How a bot plays is in core/bot.
package bots

import (
	"fmt"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A Filler adds bots to keep a number of slots occupied while any client is connected.
type Filler struct {
	roster *roster.Roster
	slots  int
	brains roster.PerClient[*bot.Bot]

	world *sim.World
	seed  uint64
	view  client.View
}

// New returns a filler for up to a number of slots.
func New(r *roster.Roster, slots int) *Filler {
	return &Filler{roster: r, slots: min(slots, len(r.Slots())), brains: roster.NewPerClient[*bot.Bot](r)}
}

// Begin starts a match. The seed decides how each bot plays.
func (f *Filler) Begin(world *sim.World, seed uint64) {
	f.world = world
	f.seed = seed
}

// Shortfall returns how many more bots are wanted. It is negative if there are too many.
func (f *Filler) Shortfall() int {
	wanted := 0
	if len(f.roster.Connected()) > 0 {
		wanted = max(f.slots-f.roster.Seated(), 0)
	}
	return wanted - f.roster.Bots()
}

// NewBot returns a bot for the free slot, to enter after a tick.
func (f *Filler) NewBot(newest sim.Tick) *roster.Client {
	slot := f.roster.FreeSlot()
	seed := uint64(sim.Seed(f.seed, sim.ID(slot), newest))
	c := f.roster.NewBot(fmt.Sprint("Bot ", slot+1))
	c.Loadout.Choose(uint8(seed % uint64(len(f.world.Rules().Loadouts))))
	*f.brains.Of(c) = bot.New(seed)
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
	for slot, c := range f.roster.Slots() {
		if c == nil || !c.Bot || newest.Player(c.ID) == nil {
			continue
		}
		brain := *f.brains.Of(c)
		f.view.Fill(f.world, newest, slot)
		brain.SetGoals(goalsOf(c))
		in := brain.Think(f.world, &f.view).Input()
		in.Seed = bySlot[slot].Seed
		bySlot[slot] = in
	}
}
