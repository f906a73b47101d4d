package gdext

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/query"
)

func TestAListOfServersSaysWhichCannotBeJoined(t *testing.T) {
	var own *game.Game
	for name, c := range map[string]struct {
		change func(*query.Status)
		want   string
	}{
		"full of bots":       {func(s *query.Status) { s.Players, s.Bots = 8, 1 }, ""},
		"full, with a queue": {func(s *query.Status) { s.Players, s.QueueLength = 8, 1 }, ""},
		"full":               {func(s *query.Status) { s.Players = 8 }, "It is full."},
		"draining":           {func(s *query.Status) { s.Draining = true }, "It is closing."},
		"another game":       {func(s *query.Status) { s.Game = "chess" }, "It runs another game."},
		"another hash":       {func(s *query.Status) { s.GameHash = "0" }, "It runs another version of the game."},
		"another protocol":   {func(s *query.Status) { s.Protocol++ }, "It runs another version of the game."},
		"another simulation": {func(s *query.Status) { s.Simulation++ }, "It runs another version of the game."},
	} {
		status := query.Status{Game: own.Name(), GameHash: query.FormatHash(own.Hash()), Protocol: int(wire.Protocol), Simulation: sim.Version, Slots: 8}
		c.change(&status)
		if got := joinProblem(&status, own); got != c.want {
			t.Errorf("%s: %q, want %q", name, got, c.want)
		}
	}
}

func TestAStrangersNameIsOneShortLine(t *testing.T) {
	if got, want := listed("a\n\x00\u202e[b]"+strings.Repeat("é", 100)), "a[b]"+strings.Repeat("é", 60); got != want {
		t.Errorf("%q, want %q", got, want)
	}
}
