package gdext

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

// warfare returns a server's settings for a match that starts with its first player.
func warfare(lengthS int) server.Config {
	kinds, settings := mode.Builtin(), mode.DefaultSettings()
	settings.MinPlayers = 1
	settings.WarmupS = 0
	settings.LengthS = lengthS
	settings.ResultsS = 3
	kind := kinds[slices.IndexFunc(kinds, func(k mode.Kind) bool { return k.Name == "warfare" })]
	return server.Config{Map: "courtyard", Mode: kind, ModeSettings: &settings, Password: "sesame"}
}

func TestNetClientFollowsMapChanges(t *testing.T) {
	duel, project := duelMap(t), emptyProject(t)
	s := serve(t, server.Config{Map: duel})
	run := play(t, project, "maps.gd", s.Addr())
	for _, step := range [][]string{{"courtyard"}, {"courtyard", duel}} {
		run.Await("change")
		for _, name := range step {
			if err := s.ChangeMap(name); err != nil {
				t.Fatal(err)
			}
		}
	}
	project.Write("changed", "")
	run.Await("done")
	run.Finish()
}

func TestNetClientKnowsHowTheMatchStands(t *testing.T) {
	run := play(t, emptyProject(t), "standing.gd", serve(t, warfare(8)).Addr())
	run.Await("done")
	run.Finish()
}

func TestTheDemoPlaysWarfareToItsResultsAndOpensAReplay(t *testing.T) {
	run := play(t, addAddon(t, cloneDemo(t)), "warfare.gd", serve(t, warfare(10)).Addr(), sampleReplay(t))
	run.Await("done")
	run.Finish()
}

// A script is a mode in one function.
type script func(m *mode.Match)

func (s script) Tick(m *mode.Match) { s(m) }

func scripted(tick script) mode.Kind {
	return mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return tick, nil }}
}

func TestNetClientFollowsAChangeOfTeam(t *testing.T) {
	killSenders := scripted(func(m *mode.Match) {
		for _, message := range m.Messages {
			m.Damage(message.From, 0, 255)
		}
	})
	finish(t, emptyProject(t), "teams.gd", serve(t, server.Config{Map: duelMap(t), Mode: killSenders}))
}
