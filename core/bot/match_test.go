package bot_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/scene"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/nav/navcache"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A match is bots playing each other with no network.
type match struct {
	*sim.World
	now, before *sim.Frame
	bots        []*bot.Bot
	view        client.View
	navigator   *nav.Navigator
	noRoutes    bool
	inputs      []sim.Input
	commands    []sim.Command
	spawns      [sim.TeamB + 1][]level.Spawn
	random      geom.Random
}

func newMatch(t testing.TB, name string, players int, seed uint64) *match {
	l, err := maps.Open(name, rules.Default())
	if err != nil {
		t.Fatal(err)
	}
	return matchOn(t, l, players, seed)
}

func matchOn(t testing.TB, l *level.Level, players int, seed uint64) *match {
	return matchUnder(t, l, rules.Default(), players, seed)
}

func matchUnder(t testing.TB, l *level.Level, r rules.Rules, players int, seed uint64) *match {
	world, err := game.NewWorld(l, r, 1)
	if err != nil {
		t.Fatal(err)
	}
	return matchIn(t, world, players, seed)
}

func matchIn(t testing.TB, world *sim.World, players int, seed uint64) *match {
	mesh, err := navcache.Load(t.Context(), world)
	if err != nil {
		t.Fatal(err)
	}
	m := &match{World: world, now: &sim.Frame{}, before: world.NewFrame(0), inputs: make([]sim.Input, players), random: geom.Random(seed)}
	m.navigator = nav.NewNavigator(mesh, world)
	for _, spawn := range world.Level().Spawns() {
		for team := sim.TeamA; team <= sim.TeamB; team++ {
			if spawn.Team == 0 || sim.Team(spawn.Team) == team {
				m.spawns[team] = append(m.spawns[team], spawn)
			}
		}
	}
	for slot := range players {
		m.bots = append(m.bots, bot.New(m.random.Uint64()))
		m.commands = append(m.commands, sim.Command{Kind: sim.Join, Player: sim.NewID(slot, 1), Team: sim.TeamA + sim.Team(slot%2)})
	}
	m.Advance(m.now, m.before, nil, m.commands)
	return m
}

func (m *match) think() {
	m.view.FillShared(m.World, m.now)
	m.navigator.Update(m.now.Entities)
	for slot, b := range m.bots {
		m.view.ShowTo(m.World, m.now, slot)
		if !m.noRoutes {
			b.SetNavigator(m.navigator)
		}
		c := b.Think(m.World, &m.view)
		m.inputs[slot] = c.Input()
		m.inputs[slot].Seed = sim.Seed(1, m.now.ID(slot), m.now.Tick)
	}
}

func (m *match) tick() []sim.Event {
	m.think()
	m.commands = m.commands[:0]
	for slot := range m.bots {
		if p := &m.now.Players[slot]; !p.Alive() && (p.Life == 0 || m.RespawnTicks(p) == 0) {
			spawn := m.spawns[p.Team][m.random.Below(len(m.spawns[p.Team]))]
			m.commands = append(m.commands, sim.Command{
				Kind: sim.Spawn, Player: m.now.ID(slot), Feet: spawn.Feet, Yaw: spawn.Yaw,
				Variant: uint8(m.random.Below(len(m.Rules().Loadouts))),
			})
		}
	}
	m.now, m.before = m.before, m.now
	return m.Advance(m.now, m.before, m.inputs, m.commands)
}

// An actionCounts counts what the bots of a match were seen to do.
type actionCounts struct {
	seen                 map[string]int
	boardedAt, grippedAt [sim.MaxPlayers]geom.Vec3
}

func (counts *actionCounts) countIf(what string, happened bool) {
	if happened {
		counts.seen[what]++
	}
}

func (counts *actionCounts) events(m *match, events []sim.Event) {
	for _, e := range events {
		switch p := m.now.Player(e.Actor); e.Kind {
		case sim.Shot, sim.Launched, sim.Built:
			counts.seen[m.Weapon(p).Name]++
			counts.countIf("aimed shot", e.Kind == sim.Shot && m.Aimed(p) == 1)
			counts.countIf("passenger's shot", p.Vehicle != 0)
		default:
			counts.countIf("explosion", e.Kind == sim.Exploded)
			counts.countIf("destruction", e.Kind == sim.Destroyed)
			counts.countIf("kill", e.Kind == sim.Killed && e.Actor != 0)
		}
	}
}

func (counts *actionCounts) players(m *match) {
	for slot := range m.bots {
		p, was := &m.now.Players[slot], &m.before.Players[slot]
		if !p.Alive() || p.Life != was.Life {
			continue
		}
		counts.countIf([...]string{"standing", "crouching", "lying"}[p.Stance], p.Vehicle == 0 && p.Stance != was.Stance)
		switch {
		case game.Ladder.Of(was).Number == 0:
			counts.grippedAt[slot] = p.Feet
		case game.Ladder.Of(p).Number == 0:
			fraction := (p.Feet.Y - counts.grippedAt[slot].Y) / m.Level().Fixtures().Ladders[game.Ladder.Of(was).Number-1].HeightM
			counts.countIf("ladder climbed", fraction > 0.7)
			counts.countIf("ladder descended", fraction < -0.7)
		}
		if was.Vehicle == 0 {
			counts.boardedAt[slot] = p.Feet
		}
		counts.countIf("30 m driven", p.Driving() && p.Feet.Sub(counts.boardedAt[slot]).Length() > 30)
		counts.countIf("getting out", was.Vehicle != 0 && p.Vehicle == 0)
		if e := m.now.Entity(p.Carrier); e != nil && e.Kind == sim.Mover {
			counts.countIf("lift ridden", m.Level().Fixtures().Movers[e.Fixture].Travel.Y > 0 && e.Progress > sim.TickRate)
		}
	}
}

func (counts *actionCounts) entities(t *testing.T, m *match) {
	for i := range m.now.Entities {
		e := &m.now.Entities[i]
		if !sim.Internal.ValidEntity(m.World, e) {
			t.Fatalf("tick %d: %+v is not valid", m.now.Tick, *e)
		}
		if e.Kind == sim.Mover && e.Open != m.before.Entity(e.ID).Open {
			counts.seen[m.Level().Fixtures().Movers[e.Fixture].Name]++
		}
	}
}

// twoMinutes plays a match, and returns how often each action was seen.
func twoMinutes(t *testing.T, m *match) map[string]int {
	counts := actionCounts{seen: map[string]int{}}
	for range 120 * sim.TickRate {
		counts.events(m, m.tick())
		counts.players(m)
		counts.entities(t, m)
	}
	t.Log(counts.seen)
	return counts.seen
}

func TestBotsUseTheWholeGame(t *testing.T) {
	wanted := []string{
		"standing", "crouching", "lying", "aimed shot", "kill", "explosion", "destruction", "door", "lift", "lift ridden",
		"ladder climbed", "ladder descended", "30 m driven", "passenger's shot", "getting out",
	}
	for _, loadout := range rules.Default().Loadouts {
		wanted = append(wanted, loadout.Weapons...)
	}
	wanted = slices.DeleteFunc(wanted, func(what string) bool { return what == "smoke_grenade" }) // that needs a goal
	for _, c := range []struct {
		name    string
		players int
		// rare lists the actions that take longer than most lives last on the map, which are tested without combat.
		rare []string
	}{
		{"courtyard", 32, []string{"door", "lift", "lift ridden", "ladder descended", "30 m driven", "getting out", "knife"}},
		{"valley", 48, []string{"knife"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			seen := twoMinutes(t, newMatch(t, c.name, c.players, 1))
			// A passenger's shots come in a few bursts, and about one fight in ten on the courtyard has none.
			for seed := uint64(2); seed <= 3 && seen["passenger's shot"] == 0; seed++ {
				seen["passenger's shot"] = twoMinutes(t, newMatch(t, c.name, c.players, seed))["passenger's shot"]
			}
			for _, what := range wanted {
				if seen[what] == 0 && !slices.Contains(c.rare, what) {
					t.Errorf("two minutes had no %q", what)
				}
			}
		})
	}
}

func TestBotsLeftInPeaceUseTheCourtyardsFixtures(t *testing.T) {
	m := newMatch(t, "courtyard", 24, 1)
	counts := actionCounts{seen: map[string]int{}}
	for range 120 * sim.TickRate {
		for slot := range m.bots {
			if p := &m.now.Players[slot]; p.Alive() {
				p.Health = 100
				clear(p.Rounds[:])
				clear(p.Spare[:])
			}
		}
		counts.events(m, m.tick())
		counts.players(m)
		counts.entities(t, m)
	}
	t.Log(counts.seen)
	for _, what := range []string{"door", "lift", "lift ridden", "ladder descended", "30 m driven", "getting out", "knife"} {
		if counts.seen[what] == 0 {
			t.Errorf("two minutes had no %q", what)
		}
	}
}

func TestTheSameSeedGivesTheSameMatch(t *testing.T) {
	one := newMatch(t, "courtyard", 16, 2)
	other := newMatch(t, "courtyard", 16, 2)
	for range 20 * sim.TickRate {
		one.tick()
		other.tick()
	}
	if one.now.Hash() != other.now.Hash() {
		t.Error("the matches differ")
	}
}

func TestThinkingAllocatesNothing(t *testing.T) {
	m := newMatch(t, "courtyard", 32, 3)
	for range 30 * sim.TickRate { // the routes and the searches grow to their sizes
		m.tick()
	}
	allocations := 0.0
	for range 10 {
		for range sim.TickRate {
			m.tick()
		}
		// The first run is not counted, which lets the view's slices grow.
		allocations += testing.AllocsPerRun(1, func() {
			for range 20 {
				m.think()
			}
		})
	}
	// A buffer still grows for a route or a search that is longer than any before.
	if allocations > 2 {
		t.Errorf("%v allocations in 200 ticks", allocations)
	}
}

func TestBotsFightWithWhateverLoadoutTheRulesHave(t *testing.T) {
	var s scene.Scene
	s.Floor(60, 60)
	l, err := s.Bake(t).WithSpawns([]level.Spawn{{Team: 1, Feet: geom.V(0, 0, 12)}, {Team: 2, Feet: geom.V(0, 0, -12)}})
	if err != nil {
		t.Fatal(err)
	}
	for _, document := range []string{
		"only = { weapons = ['pistol'], projectiles = [], buildables = [], vehicles = [] }\nweapons.pistol.automatic = false\nloadouts.own.weapons = ['pistol']",
		"loadouts.own.weapons = ['sandbags', 'machine_gun']",
		"loadouts.own.weapons = ['rocket_launcher']",
		"loadouts.own.weapons = ['sandbags', 'grenade']",
	} {
		r, err := rules.Parse("", []byte("version = 2\n"+document))
		if err != nil {
			t.Fatal(err)
		}
		m, hits := matchUnder(t, l, r, 4, 1), 0
		for range 20 * sim.TickRate {
			for _, e := range m.tick() {
				if e.Kind == sim.Hit && m.now.Player(e.Target) != nil && e.Target != e.Actor {
					hits++
				}
			}
		}
		if hits == 0 {
			t.Errorf("no one was hit with %s", document)
		}
	}
}
