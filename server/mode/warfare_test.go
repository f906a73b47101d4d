package mode_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/mode"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// warfare returns a match on nine sectors that all have one name, and the longest numbers.
func warfare(t *testing.T, name string) (mode.Mode, *mode.Match) {
	t.Helper()
	source := level.Source{
		Name: "far", Spawns: []level.Spawn{{}}, Faces: []level.Face{{Triangle: geom.Triangle{B: geom.V(0, 0, 9), C: geom.V(9, 0, 0)}}},
	}
	for order := range uint8(9) {
		block := level.Block{Center: geom.V(-1000, -1000, -1000), Half: geom.V(100, 3, 100)}
		source.Fixtures.Sectors = append(source.Fixtures.Sectors, level.Sector{Name: name, Order: order, Block: block})
	}
	l, err := level.Bake(source)
	must(t, err)
	world, err := game.NewWorld(l, rules.Default(), 1)
	must(t, err)
	w, err := mode.Builtin()[1].New(world, mode.DefaultSettings())
	must(t, err)
	return w, &mode.Match{World: world, Frame: world.NewFrame(0), State: match.State{Phase: match.Warmup}}
}

func TestTheSectorsFitOneMessageWhateverTheirNames(t *testing.T) {
	for _, letter := range []string{"a", "&", "谷", "🌲"} {
		name := strings.Repeat(letter, level.MaxNameBytes/len(letter))
		w, m := warfare(t, name)
		w.Tick(m)
		var sectors []match.Sector
		data := m.Commands[0].Data
		must(t, json.Unmarshal(data, &sectors))
		if shown, numbered := strings.CutSuffix(sectors[8].Name, " 9"); len(data) > wire.MaxGameBytes || len(shown) < 8 || !numbered || !strings.HasPrefix(name, shown) {
			t.Errorf("%d bytes, with the name %q", len(data), shown)
		}
	}
}

func TestARolesLimitHoldsForNewcomersTransfersAndThoseWhoChangeTeam(t *testing.T) {
	w, m := warfare(t, "a")
	sniper := rules.Index(m.World.Rules().Loadouts, "sniper")
	snipes := func(slot int) bool { return w.(mode.Spawner).Spawn(m, &m.Players[slot]).Loadout == sniper }
	join := func(team sim.Team) bool {
		slot := len(m.Players)
		m.Players = append(m.Players, mode.Player{ID: sim.NewID(slot, 1), Team: team, Loadout: sniper})
		got := snipes(slot)
		m.Frame.Players = append(m.Frame.Players, sim.Player{Generation: 1, Team: team})
		if got {
			m.Frame.Players[slot].Loadout = uint8(sniper)
		}
		m.Frame.Age = 1
		w.Tick(m)
		return got
	}
	if !join(sim.TeamA) || !join(sim.TeamB) {
		t.Fatal("the first of a squad is refused")
	}
	if join(sim.TeamA) {
		t.Error("a newcomer is a second sniper")
	}
	m.Messages = []mode.Message{{From: m.Players[0].ID, Name: match.JoinSquadMessage, Data: []byte("1")}}
	w.Tick(m)
	if snipes(2) {
		t.Error("a transfer hid a sniper")
	}
	m.Players[1].Team = sim.TeamA
	if snipes(1) {
		t.Error("a change of team brought a second sniper")
	}
}

func TestTheSquadsOfTheLargestMatchFitTheirMessages(t *testing.T) {
	w, m := warfare(t, "hill")
	pages := map[string]match.Squads{}
	show := func(players int) (shown int) {
		m.Frame.Age = 1
		m.Frame.Players = nil
		m.Players = nil
		m.Commands = nil
		for slot := range players {
			team := sim.TeamA + sim.Team(slot%2)
			m.Frame.Players = append(m.Frame.Players, sim.Player{Team: team, Generation: 1})
			m.Players = append(m.Players, mode.Player{ID: sim.NewID(slot, 1), Team: team})
		}
		w.Tick(m)
		for _, c := range m.Commands {
			if strings.HasPrefix(c.Name, match.SquadsMessage) {
				var page match.Squads
				must(t, json.Unmarshal(c.Data, &page))
				pages[c.Name] = page
				if len(c.Data) > wire.MaxGameBytes {
					t.Errorf("%s has %d bytes", c.Name, len(c.Data))
				}
			}
		}
		for number := range len(pages) {
			for _, team := range pages[match.SquadsPage(number)] {
				for _, squad := range team {
					shown += len(squad)
				}
			}
		}
		return shown
	}
	for _, players := range []int{sim.DefaultPlayers, sim.MaxPlayers, 10} {
		if shown := show(players); shown != players || players == sim.DefaultPlayers && len(pages) != 1 {
			t.Errorf("%d pages show %d of %d players", len(pages), shown, players)
		}
	}
}

func TestAFloodOfRequestsForSquadsPublishesThemFourTimesASecond(t *testing.T) {
	w, m := warfare(t, "hill")
	m.Frame.Players = []sim.Player{{Team: sim.TeamA, Generation: 1}}
	m.Players = []mode.Player{{ID: sim.NewID(0, 1), Team: sim.TeamA}}
	m.Frame.Age = 1
	w.Tick(m)
	var ticks []int
	for tick := range sim.TickRate - 1 {
		m.Frame.Age++
		m.Commands = nil
		m.Messages = []mode.Message{{From: m.Players[0].ID, Name: match.JoinSquadMessage, Data: []byte{"21"[len(ticks)%2]}}}
		w.Tick(m)
		if slices.ContainsFunc(m.Commands, func(c mode.Command) bool { return c.Name == match.SquadsMessage }) {
			ticks = append(ticks, tick)
		}
	}
	if want := []int{0, 15, 30, 45}; !slices.Equal(ticks, want) {
		t.Errorf("they are published in the ticks %v, and should be in %v", ticks, want)
	}
}
