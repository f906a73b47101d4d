package mode_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

// threeSectors returns a level whose middle sector is at the origin.
func threeSectors(t *testing.T) *level.Level {
	t.Helper()
	source := level.Source{
		Name: "line", Spawns: []level.Spawn{{}}, Faces: []level.Face{{Triangle: geom.Triangle{B: geom.V(0, 0, 9), C: geom.V(9, 0, 0)}}},
	}
	for order := range uint8(3) {
		block := level.Block{Center: geom.V(100*float32(order)-100, 0, 0), Half: geom.V(10, 5, 10)}
		source.Fixtures.Sectors = append(source.Fixtures.Sectors, level.Sector{Name: "farm", Order: order, Block: block})
	}
	l, err := level.Bake(source)
	must(t, err)
	return l
}

// contestMiddle puts bodies in the middle sector, and plays for longer than a capture takes.
func contestMiddle(t *testing.T, world *sim.World, sectorNames []string, bodies ...sim.Player) (mode.Mode, *mode.Match) {
	t.Helper()
	settings := mode.DefaultSettings()
	own := mode.DefaultWarfareSettings()
	own.CaptureS = 1
	own.SectorNames = sectorNames
	settings.Own = own
	w, err := mode.Builtin()[1].New(world, settings)
	must(t, err)
	m := &mode.Match{World: world, Frame: world.NewFrame(0), State: match.State{Phase: match.Playing}}
	m.Frame.Players = bodies
	for slot, body := range bodies {
		m.Players = append(m.Players, mode.Player{ID: sim.NewID(slot, body.Generation), Team: body.Team})
	}
	for range 2 * sim.TickRate {
		w.Tick(m)
	}
	return w, m
}

func TestChatTheListOfSectorsAndTheSpawnsHaveTheSameNames(t *testing.T) {
	world, err := game.NewWorld(threeSectors(t), rules.Default(), 1)
	must(t, err)
	for want, given := range map[string][]string{"farm,farm 2,farm 3": nil, "Port,Hill 400,farm": {"Port", "Hill 400"}} {
		w, m := contestMiddle(t, world, given, sim.Player{Generation: 1, Team: sim.TeamB, Health: 100})
		var listed, said, offered []string
		for _, c := range m.Commands {
			var sectors []match.Sector
			if c.Name == match.SectorsMessage {
				must(t, json.Unmarshal(c.Data, &sectors))
			}
			for _, s := range sectors {
				listed = append(listed, s.Name)
			}
			if c.Kind == mode.Say {
				said = append(said, string(c.Data))
			}
		}
		for _, offer := range w.(mode.SpawnOfferer).OfferSpawns(m, &m.Players[0], nil) {
			offered = append(offered, offer.Name)
		}
		names := strings.Split(want, ",")
		if strings.Join(listed, ",") != want || strings.Join(said, ";") != "Red has taken "+names[1] || strings.Join(offered, ",") != names[1]+","+names[2] {
			t.Errorf("for %s, the list has %q, chat %q and the spawns %q", want, listed, said, offered)
		}
	}
}

func TestANameThatCannotBeShownIsRefusedByItsKey(t *testing.T) {
	r := rules.Default()
	for _, names := range [][]string{{""}, {" "}, {"a\nb"}, {strings.Repeat("é", 17)}, {"Axis", "Axis"}} {
		teams, sectors := mode.DefaultSettings(), mode.DefaultSettings()
		teams.TeamNames = names
		own := mode.DefaultWarfareSettings()
		own.SectorNames = names
		sectors.Own = own
		for key, settings := range map[string]mode.Settings{"team_names": teams, "sector_names": sectors} {
			if _, err := mode.Builtin()[1].Prepare(settings, &r); err == nil || !strings.HasPrefix(err.Error(), key+" has ") {
				t.Errorf("with %s = %q: %v", key, names, err)
			}
		}
	}
}
