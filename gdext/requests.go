package gdext

import (
	"fmt"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// requestTeam asks for a team in this match, or else in the next that is joined. It returns what send does.
func (c *salientLink) requestTeam(team int) godot.Array {
	if team < 1 || team > sim.MaxTeams {
		return refusal(fmt.Errorf("there is no team %d: they run from 1 to %d", team, sim.MaxTeams))
	}
	c.wantedTeam = sim.Team(team)
	c.request(func(s *client.Session) error { return s.RequestTeam(sim.Team(team)) })
	return nil
}

// requestSpawn asks for a place to spawn, whose name later connections repeat. It returns what send does.
func (c *salientLink) requestSpawn(name string, near sim.ID) godot.Array {
	if err := wire.CheckSpawn(name); err != nil {
		return refusal(err)
	}
	c.wantedSpawn = name
	c.request(func(s *client.Session) error { return s.RequestSpawn(client.SpawnRequest{Name: name, Near: near}) })
	return nil
}

func (c *salientLink) request(ask func(*client.Session) error) {
	if c.link != nil {
		c.link.Request(ask)
	}
}

// spawnOffers returns a dictionary for each spawn that the player may ask for.
func (c *salientLink) spawnOffers() (offers godot.Array) {
	c.readSession(func(s *client.Session) {
		for _, offer := range s.SpawnOffers() {
			offers = append(offers, godot.Dictionary{
				"name": offer.Name, "near_id": offer.Near, "position": toScene(c.frame, offer.At), "blocked": offer.Blocked,
			})
		}
	})
	return offers
}

// goals returns a dictionary for each place where the mode wants the player.
func (c *salientLink) goals() (goals godot.Array) {
	c.readSession(func(s *client.Session) {
		for _, goal := range s.Goals() {
			goals = append(goals, godot.Dictionary{"position": toScene(c.frame, goal.At), "radius": goal.RadiusM})
		}
	})
	return goals
}

func (c *salientLink) readSession(read func(*client.Session)) {
	if c.link != nil {
		c.link.InMatch(read)
	}
}
