package gdext

import (
	"errors"
	"strconv"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server"
	"github.com/salient-net/salient/server/mode"
)

// atOnce returns the settings of a match that starts with its first player, and lets everyone choose their team.
func atOnce(teams int) *mode.Settings {
	settings := mode.DefaultSettings()
	settings.Teams = teams
	settings.MinPlayers = 1
	settings.WarmupS = 0
	settings.TeamBalance = false
	return &settings
}

// An obligingMode does what testdata/sides.gd asks for in its messages.
type obligingMode struct{ t *testing.T }

func (o obligingMode) Tick(m *mode.Match) {
	for _, message := range m.Messages {
		switch message.Name {
		case "arm":
			m.TakeWeapon(message.From, 1)
			if err := m.GiveWeapon(message.From, 4, "sniper_rifle"); err != nil {
				o.t.Error(err)
			}
			m.SetGoals(mode.Audience{Player: message.From}, match.Goal{At: geom.V(1, 0, 2), RadiusM: 3})
		case "die":
			m.Damage(message.From, 0, 255)
		case "win":
			m.EndWithPlayer(message.From)
		case "team wins":
			m.End(m.Frame.Player(message.From).Team)
		}
	}
}

func (obligingMode) OfferSpawns(_ *mode.Match, _ *mode.Player, offers []match.SpawnOffer) []match.SpawnOffer {
	return append(offers, match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: "far_side"}, At: geom.V(40, 0.05, 0)})
}

func (obligingMode) ApproveTeam(_ *mode.Match, _ *mode.Player, team sim.Team, _ error) error {
	if team == 2 {
		return errors.New("it is closed")
	}
	return nil
}

func TestTheDemoPlaysAFreeForAllAndAMatchOfFourTeams(t *testing.T) {
	kind := mode.Kind{Name: "test", New: func(*sim.World, mode.Settings) (mode.Mode, error) { return obligingMode{t}, nil }}
	four := serve(t, server.Config{Map: duelMap(t), Mode: kind, ModeSettings: atOnce(4)})
	kind.Teams = match.FreeForAll
	solo := serve(t, server.Config{Map: duelMap(t), Mode: kind, ModeSettings: atOnce(0)})
	run := play(t, addAddon(t, cloneDemo(t)), "sides.gd", solo.Addr(), strconv.Itoa(int(four.Addr().Port())))
	run.Await("done")
	run.Finish("NetClient.request_team: there is no team 17")
}
