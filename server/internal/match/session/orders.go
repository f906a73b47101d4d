package session

import (
	"fmt"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// obey carries out what the mode has ordered.
func (s *Session) obey() {
	m := &s.referee.match
	for _, c := range m.Commands {
		to := Audience{everyone: c.Player == 0 && c.Team == sim.NoTeam, team: c.Team, player: c.Player}
		switch who := s.player(c.Player); {
		case c.Player != 0 && who == nil:
		case c.Kind == mode.Simulate:
			s.Order(c.Sim)
		case c.Kind == mode.Respawn && who != nil:
			who.recalled = true
			who.spawnChosen = false
		case c.Kind == mode.Score && who != nil:
			s.award(who, c.Points)
		case c.Name == match.StateMessage:
			s.warn(fmt.Errorf("only the server sends %q: set State instead", c.Name))
		case c.Kind == mode.Send:
			s.warn(s.Send(to, c.Name, c.Data))
		case c.Kind == mode.Say:
			s.warn(s.Say(to, string(c.Data)))
		case c.Kind == mode.Publish:
			s.warn(s.publish(c.Name, c.Data))
		case c.Kind == mode.End:
			s.endMatch(c.Team)
		}
	}
	clear(m.Commands)
	m.Commands = m.Commands[:0]
}

// Order has the next tick carry out some commands. Who is in the match is the session's own
// business, so it drops Join, Leave and Enlist.
func (s *Session) Order(commands ...sim.Command) {
	for _, c := range commands {
		if s.player(c.Player) == nil { // events and entities would carry the id to every client
			c.Player = 0
		}
		switch {
		case c.Kind == sim.Join || c.Kind == sim.Leave || c.Kind == sim.Enlist:
		case placesVehicle(c) && s.placedVehicles() >= maxPlacedVehicles:
			s.warn(fmt.Errorf("a vehicle is not placed: the limit is %d at once, beyond the map's", maxPlacedVehicles))
		default:
			s.commands = append(s.commands, c)
		}
	}
}

func placesVehicle(c sim.Command) bool { return c.Kind == sim.Place && c.What == sim.Vehicle }

func (s *Session) placedVehicles() (count int) {
	entities := s.history.Newest().Entities
	for i := range entities {
		if entities[i].Kind == sim.Vehicle && entities[i].Fixture == 0 {
			count++
		}
	}
	for _, c := range s.commands {
		if placesVehicle(c) {
			count++
		}
	}
	return count
}
