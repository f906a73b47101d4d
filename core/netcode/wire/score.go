package wire

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A Score is what both sides count for a player from the Killed events.
type Score struct{ Kills, Deaths, Points int }

// CountKill is the one rule of scoring. Either score is nil for someone who is not in the match.
func CountKill(killer, victim *Score, enemies bool) {
	if victim == nil {
		return
	}
	victim.Deaths++
	switch {
	case killer == nil:
	case enemies:
		killer.Kills++
		killer.Points++
	default:
		killer.Points--
	}
}

// A Standing is one player's score.
type Standing struct {
	Player sim.ID
	Score  Score
}

// Scores holds what a client could not have counted.
type Scores struct{ Standings []Standing }

func (*Scores) header() (schema.Kind, transport.Channel) {
	return schema.KindScores, transport.Reliable
}

func (m *Scores) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	schema.ScoresStartScoresVector(b, len(m.Standings))
	for _, s := range slices.Backward(m.Standings) {
		schema.CreateScore(b, uint32(s.Player), uint32(s.Score.Kills), uint32(s.Score.Deaths), int32(s.Score.Points))
	}
	scores := b.EndVector(len(m.Standings))
	schema.ScoresStart(b)
	schema.ScoresAddScores(b, scores)
	return schema.ScoresEnd(b)
}

func (m *Scores) read(body []byte) error {
	var t schema.Scores
	t.Init(schema.Root(body))
	if err := checkLimit("scores", t.ScoresLength(), sim.MaxPlayers); err != nil {
		return err
	}
	m.Standings = m.Standings[:0]
	var s schema.Score
	for i := range t.ScoresLength() {
		t.Scores(&s, i)
		m.Standings = append(m.Standings, Standing{sim.ID(s.Player()), Score{int(s.Kills()), int(s.Deaths()), int(s.Points())}})
	}
	return nil
}
