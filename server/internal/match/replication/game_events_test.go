package replication

import (
	"fmt"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A gameScene has a game with an event for each audience, and a public and a secret kind. Its clients are an owner, a
// teammate near and one far, and an enemy near and one far.
type gameScene struct {
	scene
	clients        []*roster.Client
	public, secret game.Kind
	// The hooks of the source emit count events of an audience, in each tick. An entity then removes itself.
	source   sim.ID
	audience decl.Audience
	count    int
}

func newGameScene(t *testing.T) *gameScene {
	s, g := &gameScene{scene: newScene(t)}, game.New("events")
	var events []game.Event
	for audience := range decl.Everyone + 1 {
		events = append(events, g.AddEvent(decl.Event{Name: fmt.Sprint("to", audience), Audience: audience}))
	}
	emit := func(id sim.ID, from game.Source) bool {
		for i := 0; id == s.source && i < s.count; i++ {
			events[s.audience].Emit(from)
		}
		return id == s.source && s.count > 0
	}
	variant := game.Variant{SizeM: geom.V(1, 1, 1)}
	s.public = g.Kind("public", game.Traits{Variant: variant})
	s.secret = g.Kind("secret", game.Traits{Variant: variant, Visibility: game.TeamOnly})
	g.OnPlayer(game.AfterMove, func(p *game.Player) { emit(p.ID, p) })
	g.OnMatch(game.BeforeMove, func(m *game.Step) { emit(0, m) })
	for _, kind := range []game.Kind{s.public, s.secret} {
		g.OnEntity(kind, game.BeforeMove, func(e *game.Entity) {
			if emit(e.ID, e) {
				e.Remove(e.ID)
			}
		})
	}
	var err error
	s.World, err = g.NewWorld(s.World.Level(), rules.Default(), 1)
	matchtest.Check(t, err)
	s.r.Begin(s.World, 1)
	s.clients = []*roster.Client{s.spawn(3, 1), s.spawn(3, 5), s.spawn(3, -600), s.spawn(1, 9), s.spawn(1, 600)}
	s.run(snapshot.Interval)
	return s
}

func (s *gameScene) place(kind game.Kind) sim.ID {
	s.tick(sim.Command{Kind: sim.Place, What: kind.Number(), Player: s.clients[0].ID, Team: 3, Feet: geom.V(2, 0, 0)})
	return s.History.Newest().Entities[0].ID
}

func (s *gameScene) gameEvents(c *roster.Client) (list []wire.Event) {
	for _, m := range matchtest.Take[*wire.Events](s.Fixture, c) {
		list = append(list, slices.DeleteFunc(m.Events, func(e wire.Event) bool { return !e.IsGames() })...)
	}
	return list
}

// told has the source emit one event, and returns what each client learns: nothing (-), or the event (e) with its
// source (s), its owner (o) and its place (p).
func (s *gameScene) told(source sim.ID, audience decl.Audience) (all []string) {
	s.source, s.audience = source, audience
	s.count = 1
	s.tick()
	s.count = 0
	s.run(snapshot.Interval)
	for _, c := range s.clients {
		text := ""
		for _, e := range s.gameEvents(c) {
			for i, has := range []bool{true, e.Actor != 0, e.Target != 0, e.Position != geom.Vec3{}} {
				if has {
					text += "esop"[i : i+1]
				}
			}
		}
		all = append(all, max(text, "-"))
	}
	return all
}

func TestAGamesEventGoesToItsAudienceWithWhatEachMayKnow(t *testing.T) {
	for source, byAudience := range map[string][decl.Everyone + 1]string{
		"player": {"[- - - - -]", "[esop - - - -]", "[esop esop esop - -]", "[esop esop - esop -]", "[esop esop esop esop eso]"},
		"public": {"[- - - - -]", "[esop - - - -]", "[esop esop esop - -]", "[esop esop - esp -]", "[esop esop esop esp es]"},
		"secret": {"[- - - - -]", "[esop - - - -]", "[esop esop esop - -]", "[esop esop - - -]", "[esop esop esop e e]"},
		"match":  {"[- - - - -]", "[- - - - -]", "[- - - - -]", "[e e e e e]", "[e e e e e]"},
	} {
		s := newGameScene(t)
		for audience, want := range byAudience {
			// An entity may emit before any snapshot has had it, and is removed in the same tick.
			for _, ageTicks := range []int{0, snapshot.Interval} {
				var id sim.ID
				switch source {
				case "player":
					id = s.clients[0].ID
				case "public":
					id = s.place(s.public)
				case "secret":
					id = s.place(s.secret)
				}
				s.run(ageTicks)
				if got := fmt.Sprint(s.told(id, decl.Audience(audience))); got != want {
					t.Errorf("from the %s to audience %d, after %d ticks: got %s, want %s", source, audience, ageTicks, got, want)
				}
			}
		}
	}
}

func TestAnEventDoesNotSayWhereAnEnemyHasTeleportedTo(t *testing.T) {
	for phase := range snapshot.Interval {
		s := newGameScene(t)
		s.run(phase)
		s.source, s.audience = s.clients[0].ID, decl.Shown
		s.count = 1
		s.tick(sim.Command{Kind: sim.Teleport, Player: s.source, Feet: geom.V(300, 0, -300)})
		s.run(2 * snapshot.Interval)
		got := s.gameEvents(s.clients[3])
		if len(got) == 0 || slices.ContainsFunc(got, func(e wire.Event) bool { return e.Position != geom.Vec3{} }) {
			t.Errorf("the enemy was told %+v", got)
		}
	}
}

func TestAFloodOfEventsStaysWithinItsShareAndSparesAPlayersOwn(t *testing.T) {
	const intervals = 60
	s := newGameScene(t)
	s.source, s.audience = s.clients[0].ID, decl.Everyone
	s.count = sim.MaxEffects
	s.run(intervals * snapshot.Interval)
	for i, c := range s.clients {
		size := 0
		for _, e := range s.gameEvents(c) {
			size += e.Bytes()
		}
		if total := intervals * budget.MaxIntervalBytes; size < total/8 || size > total/3 || c.Budget.CreditBytes() <= 0 {
			t.Errorf("client %d was sent %d bytes of events, of a budget of %d; %d are left", i, size, total, c.Budget.CreditBytes())
		}
	}
	if s.r.Counters().DroppedEvents == 0 {
		t.Error("no event was counted as dropped")
	}
	if got := s.told(s.clients[1].ID, decl.Owner); got[1][max(len(got[1])-4, 0):] != "esop" {
		t.Errorf("after the flood, a player's own event gave %q", got[1])
	}
}

func TestOnlyTheControlsThatAGameNamesAreRelayed(t *testing.T) {
	g := game.New("relay")
	secret, open := g.Button("secret", game.OneShot), g.Button("open", game.Held)
	g.Axis("secret_axis", "", "")
	g.Relay(open, g.Axis("open_axis", "", ""))
	filter := newRelayFilter(g.Declaration())
	in := sim.Input{Buttons: sim.Fire | secret | open, Axes: [decl.MaxAxes]int8{5, -7}}
	filter.apply(&in)
	if want := (sim.Input{Buttons: sim.Fire | open, Axes: [decl.MaxAxes]int8{0, -7}}); in != want {
		t.Errorf("got %+v", in)
	}
}
