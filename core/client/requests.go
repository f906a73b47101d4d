package client

import (
	"errors"
	"fmt"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

// A SpawnRequest is where a player would like to spawn. With the zero value the server chooses.
type SpawnRequest struct {
	// Name is one that the map or the mode knows, of up to 32 printable bytes. It holds in later matches too.
	Name string
	// Near is a player or an entity to spawn beside. It is forgotten at a MapChanged.
	Near sim.ID
}

// requests holds the player's wishes for a team and a spawn, and sends them once the server can act on them.
type requests struct {
	outbox *outbox
	// team is the one that has yet to be asked for, or zero.
	team  sim.Team
	spawn SpawnRequest
	// inMatch is set from Joining until the match ends.
	inMatch bool
	// sentSpawn is set once the server has had a SpawnRequest. Until then an empty one need not be sent.
	sentSpawn bool
}

func checkTeam(team sim.Team) error {
	if team > sim.MaxTeams {
		return fmt.Errorf("there is no team %d: teams are numbered from 1 to %d", team, sim.MaxTeams)
	}
	return nil
}

func (r *requests) setTeam(team sim.Team) error {
	if team == sim.NoTeam {
		return errors.New("there is no team 0: teams are numbered from 1")
	}
	if err := checkTeam(team); err != nil {
		return err
	}
	r.team = team
	r.sendTeam()
	return nil
}

func (r *requests) setSpawn(where SpawnRequest) error {
	if err := wire.CheckSpawn(where.Name); err != nil || where == r.spawn {
		return err
	}
	r.spawn = where
	if r.inMatch {
		r.sendSpawn()
	}
	return nil
}

// beginMatch sends the wishes so far. Call it before Ready is sent, so that they count for the player's entry.
func (r *requests) beginMatch() {
	r.inMatch = true
	r.sendTeam()
	r.sendSpawn()
}

func (r *requests) leaveMatch() {
	r.inMatch = false
	r.spawn.Near = 0
}

func (r *requests) sendTeam() {
	if r.inMatch && r.team != sim.NoTeam {
		r.outbox.send(&wire.TeamRequest{Team: r.team})
		r.team = sim.NoTeam
	}
}

func (r *requests) sendSpawn() {
	if r.sentSpawn || r.spawn != (SpawnRequest{}) {
		r.outbox.send(&wire.SpawnRequest{Name: r.spawn.Name, Near: r.spawn.Near})
		r.sentSpawn = true
	}
}
