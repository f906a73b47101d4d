package wire

import (
	"fmt"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// TeamRequest asks to play in a team, from 1 to sim.MaxTeams. The match may have fewer.
type TeamRequest struct{ Team sim.Team }

func (*TeamRequest) header() (schema.Kind, transport.Channel) {
	return schema.KindTeamRequest, transport.Reliable
}

func (m *TeamRequest) build(e *Encoder) flatbuffers.UOffsetT {
	schema.TeamRequestStart(e.builder)
	schema.TeamRequestAddTeam(e.builder, byte(m.Team))
	return schema.TeamRequestEnd(e.builder)
}

func (m *TeamRequest) read(body []byte) error {
	var t schema.TeamRequest
	t.Init(schema.Root(body))
	m.Team = sim.Team(t.Team())
	if m.Team == sim.NoTeam || m.Team > sim.MaxTeams {
		return fmt.Errorf("there is no team %d", m.Team)
	}
	return nil
}

// SpawnRequest says where a player would like to spawn. With the zero value the server chooses.
type SpawnRequest struct {
	// Name is one that the map or the mode may know.
	Name string
	// Near is a player or an entity to spawn beside. Decoding does not validate it.
	Near sim.ID
}

// CheckSpawn says why a text cannot be the Name of a SpawnRequest, if so.
func CheckSpawn(name string) error {
	if name == "" {
		return nil
	}
	return CheckLabel("the spawn's name", name)
}

func (*SpawnRequest) header() (schema.Kind, transport.Channel) {
	return schema.KindSpawnRequest, transport.Reliable
}

func (m *SpawnRequest) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	name := b.CreateString(m.Name)
	schema.SpawnRequestStart(b)
	schema.SpawnRequestAddName(b, name)
	schema.SpawnRequestAddNear(b, uint32(m.Near))
	return schema.SpawnRequestEnd(b)
}

func (m *SpawnRequest) read(body []byte) error {
	var t schema.SpawnRequest
	t.Init(schema.Root(body))
	*m = SpawnRequest{string(t.Name()), sim.ID(t.Near())}
	return CheckSpawn(m.Name)
}
