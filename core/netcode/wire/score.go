package wire

import (
	"slices"

	flatbuffers "github.com/google/flatbuffers/go"

	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// A Standing is one player's score.
type Standing struct {
	Player sim.ID
	Score  scoring.Score
}

// Scores holds the scores that a client could not count from Killed events, such as those from before it joined.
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
		score := scoring.Score{Kills: int(s.Kills()), Deaths: int(s.Deaths()), Points: int(s.Points())}
		m.Standings = append(m.Standings, Standing{sim.ID(s.Player()), score})
	}
	return nil
}
