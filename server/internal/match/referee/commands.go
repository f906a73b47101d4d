package referee

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// maxPlacedVehicles bounds a tick's time, as that of a pile of vehicles grows with the square of their number.
const maxPlacedVehicles = sim.DefaultPlayers

// Commands returns the commands for the next tick.
func (r *Referee) Commands() []sim.Command { return r.commands }

// Simulated follows the Advance that has run the Commands. It returns them with the mode's verdicts on that tick's
// damage, which is what a replay needs.
func (r *Referee) Simulated() []sim.Command {
	for number, placed := range r.placed {
		if placed != nil {
			*placed = mode.Placed{Done: true, ID: sim.Internal.Placed(r.world, number)}
		}
	}
	r.arrivals.spawned = r.arrivals.spawned[:0]
	for i := range r.commands {
		c := &r.commands[i]
		if c.Kind == sim.Spawn && int(c.Variant) < len(r.world.Rules().Loadouts) && !slices.Contains(r.arrivals.spawned, c.Player) {
			r.arrivals.spawned = append(r.arrivals.spawned, c.Player)
		}
	}
	r.commands = append(r.commands, sim.Internal.Verdicts(r.world)...)
	return r.commands
}

// ClearCommands empties the list of commands. Call it once a tick has run them.
func (r *Referee) ClearCommands() {
	r.commands = r.commands[:0]
	clear(r.placed)
	r.placed = r.placed[:0]
}

// Order has the next tick carry out a command. It drops Join, Leave and Enlist, as the simulation's players must stay
// those of the roster, and Verdict, which only records what a mode has judged.
func (r *Referee) Order(c sim.Command) { r.order(c, nil) }

// order is Order, with where to put the outcome of a Place.
func (r *Referee) order(c sim.Command, placed *mode.Placed) {
	if r.roster.Player(c.Player) == nil { // an unknown id must not reach the clients through events and entities
		c.Player = 0
	}
	switch {
	case c.Kind == sim.Join || c.Kind == sim.Leave || c.Kind == sim.Enlist || c.Kind == sim.Verdict:
		return
	case placesVehicle(c) && placedVehicles(r.history.Newest(), r.commands) >= maxPlacedVehicles:
		r.warn(fmt.Errorf("a vehicle is not placed: the limit is %d at once, beyond the map's", maxPlacedVehicles))
		if placed != nil {
			placed.Done = true
		}
		return
	case c.Kind == sim.Place:
		r.placed = append(r.placed, placed)
	}
	r.commands = append(r.commands, c)
}

func placesVehicle(c sim.Command) bool { return c.Kind == sim.Place && c.What == sim.Vehicle }

// placedVehicles counts the vehicles that commands have placed or are about to place. The map's own do not count.
func placedVehicles(frame *sim.Frame, queued []sim.Command) (count int) {
	for i := range frame.Entities {
		if e := &frame.Entities[i]; e.Kind == sim.Vehicle && e.Fixture == 0 {
			count++
		}
	}
	for _, c := range queued {
		if placesVehicle(c) {
			count++
		}
	}
	return count
}
