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
