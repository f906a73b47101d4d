package referee

import (
	"fmt"

	"github.com/salient-net/salient/core/sim"
)

// maxPlacedVehicles bounds a tick's time, as that of a pile of vehicles grows with the square of their number.
const maxPlacedVehicles = sim.DefaultPlayers

// Commands returns the commands for the next tick.
func (r *Referee) Commands() []sim.Command { return r.commands }

// ClearCommands empties the list of commands. Call it once a tick has run them.
func (r *Referee) ClearCommands() { r.commands = r.commands[:0] }

// Order has the next tick carry out a command. It drops Join, Leave and Enlist, as the
// simulation's players must stay those of the roster.
func (r *Referee) Order(c sim.Command) {
	if r.roster.Player(c.Player) == nil { // an unknown id must not reach the clients through events and entities
		c.Player = 0
	}
	switch {
	case c.Kind == sim.Join || c.Kind == sim.Leave || c.Kind == sim.Enlist:
	case placesVehicle(c) && placedVehicles(r.history.Newest(), r.commands) >= maxPlacedVehicles:
		r.warn(fmt.Errorf("a vehicle is not placed: the limit is %d at once, beyond the map's", maxPlacedVehicles))
	default:
		r.commands = append(r.commands, c)
	}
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
