package replay_test

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/scoring"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/recording/replay/replaytest"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// sampleMatch is a free-for-all of the sample game, whose mode halves all damage and gives each kind of order.
func sampleMatch(t *testing.T) *replaytest.Match {
	m := replaytest.NewOf(t, samplegame.Game, "courtyard", 8)
	m.Info.Teams = match.FreeForAll
	sim.Internal.JudgeDamage(m.World, func(_ *sim.Frame, d *sim.PendingDamage) { d.Amount = (d.Amount + 1) / 2 })
	m.Order = func(s *replay.Step) {
		p := m.Frame.Player(first)
		if m.Frame.Age%120 != 5 {
			return
		}
		s.Commands = append(s.Commands,
			sim.Command{Kind: sim.Place, What: samplegame.DroneKind.Number(), Player: first, Team: p.Team, Feet: p.Feet.Raised(3)},
			sim.Command{Kind: sim.Place, What: samplegame.FlareKind.Number(), Variant: 1, Player: first, Team: p.Team, Feet: p.Feet},
			sim.Command{Kind: sim.Give, Player: first, Slot: p.Slot, Variant: 2},
			sim.Command{Kind: sim.Supply, Player: first, Amount: 5},
			sim.Command{Kind: sim.Load, Player: first, Amount: 5},
			sim.Command{Kind: sim.Heal, Entity: first, Amount: 20},
			sim.Command{Kind: sim.Push, Entity: last, Velocity: p.Velocity})
		s.Commands = append(s.Commands, samplegame.GliderState.Change(m.Frame, last, func(g *samplegame.Glider) { g.Visits++ })...)
	}
	return m
}

func play(t *testing.T, r *replay.Reader, each func(*replay.Update)) {
	t.Helper()
	if err := seek(t, r, 0).Advance(r.Last(), each); err != nil {
		t.Fatal(err)
	}
}

// wantFields checks that recorded words have the real value of each field that an audience may know, and of no other.
// It notes the fields whose real value is not zero.
func wantFields(t *testing.T, l *decl.Layout, audience decl.Audience, recorded, actual []uint32, seen map[string]bool) {
	t.Helper()
	for _, f := range l.Fields {
		want := f.Bits(actual, 0)
		seen[f.Path()] = seen[f.Path()] || want != 0
		if f.Audience < audience {
			want = 0
		}
		if got := f.Bits(recorded, 0); got != want {
			t.Fatalf("%s is %d, and should be %d", f.Path(), got, want)
		}
	}
}

func TestAFileHasWhatAnyPlayerKnowsAndASpectatorOnlyWhatIsShown(t *testing.T) {
	m := sampleMatch(t)
	var frames []*sim.Frame
	happened := map[sim.EventKind]int{}
	file, stream := m.RecordAndSpectate(t, 600, func(_ int, s *replay.Step) {
		frames = append(frames, &sim.Frame{})
		frames[len(frames)-1].CopyFrom(m.Frame)
		for _, e := range s.Events {
			happened[e.Kind]++
		}
	})
	for audience, data := range map[decl.Audience][]byte{decl.Owner: file, decl.Shown: stream} {
		r := open(t, data)
		seen := map[string]bool{}
		listed := map[sim.EventKind]int{}
		d := r.Declaration
		play(t, r, func(u *replay.Update) {
			for _, e := range u.Events {
				listed[e.Kind]++
			}
			if u.Snapshot == nil {
				return
			}
			f := frames[u.Tick-1]
			wantFields(t, &d.Match, audience, u.Snapshot.Words[:], f.Words[:], seen)
			for _, p := range u.Snapshot.Players {
				wantFields(t, &d.Player, audience, p.State.Words[:], f.Player(p.ID).Words[:], seen)
				if got, want := r.Catalog.Weapons[p.Weapon].Name, m.World.Weapon(f.Player(p.ID)).Name; got != want {
					t.Fatalf("a player holds the %s in place of the %s", got, want)
				}
			}
			for _, e := range u.Snapshot.Entities {
				seen[d.Kinds[e.Kind].Name] = true
				wantFields(t, &d.Kinds[e.Kind].State, audience, e.Words[:], f.Entity(e.ID).Words[:], seen)
			}
		})
		for _, name := range []string{"glider.distance_m", "glider.bank", "glider.visits", "dash.cooldown_ticks", "tally.damage", "tally.last_hurt", "armed", "flare"} {
			if !seen[name] {
				t.Errorf("the match never had %s", name)
			}
		}
		if r.Audience() != audience || r.Teams != match.FreeForAll || seen["drone"] != (audience == decl.Owner) {
			t.Errorf("for the audience %d it is for %d, has %d teams, and shows drones: %v", audience, r.Audience(), r.Teams, seen["drone"])
		}
		for i, e := range d.Events {
			kind := sim.EventKind(decl.FirstEvent + i)
			want := happened[kind]
			if audience == decl.Shown && (e.Audience < decl.Shown || kind == samplegame.Lapped.Kind) {
				want = 0
			}
			if listed[kind] != want || happened[kind] == 0 && e.Name != "visited" && e.Name != "melee_struck" {
				t.Errorf("the audience %d gets %d of %d events %s", audience, listed[kind], happened[kind], e.Name)
			}
		}
	}
}

func TestOnlyTheGamesOwnBuildVerifiesItsReplay(t *testing.T) {
	verdicts := 0
	file := sampleMatch(t).Record(t, 600, func(_ int, s *replay.Step) {
		if slices.ContainsFunc(s.Commands, func(c sim.Command) bool { return c.Kind == sim.Verdict }) {
			verdicts++
		}
	})
	if done, err := open(t, file).Verify(recording.BuildOf(samplegame.Game), 0); err != nil || done.Last != 600 || verdicts == 0 {
		t.Errorf("verified %+v, with %d verdicts: %v", done, verdicts, err)
	}
	later := samplegame.Game.Extend("sample")
	later.SetVersion(4)
	for want, g := range map[string]*game.Game{`this build has "salient" (version 0`: nil, "this build has version 4": later} {
		_, err := open(t, file).Verify(recording.BuildOf(g), 0)
		if text := fmt.Sprint(err); !errors.Is(err, replay.ErrOtherVersion) || !strings.Contains(text, `the game "sample"`) || !strings.Contains(text, want) {
			t.Errorf("got %v; want %s", err, want)
		}
	}
	file[len(file)-100]++
	if _, err := open(t, file).Verify(recording.BuildOf(nil), 0); !strings.Contains(fmt.Sprint(err), "damaged at byte") {
		t.Errorf("another build says of a damaged file: %v", err)
	}
}

// compileLift stands in for a compiler: it lifts every player by as many cm/s as the source has bytes.
func compileLift(base *game.Game, sources []recording.Source) (*game.Game, error) {
	g := base.Extend("scripted")
	g.OnPlayer(game.BeforeMove, func(p *game.Player) { p.Velocity.Y += float32(len(sources[0].Text)) / 100 })
	return g, nil
}

func TestAReplayVerifiesWithTheSourcesThatItHolds(t *testing.T) {
	build := recording.Build{Games: []*game.Game{nil}, Compile: compileLift}
	sources := []recording.Source{{Path: "mechanics/lift.gd", Text: "extends SalientMechanic # ü\n"}}
	g, err := build.Extend(nil, sources)
	if err != nil {
		t.Fatal(err)
	}
	m := replaytest.NewOf(t, g, "courtyard", 2)
	m.Info.Sources = sources
	r := open(t, m.Record(t, 60, nil))
	if _, err := r.Verify(build, 0); err != nil || !slices.Equal(r.Game.Sources, sources) {
		t.Errorf("%v, with %q", err, r.Game.Sources)
	}
	refuse := func(*game.Game, []recording.Source) (*game.Game, error) { return nil, errors.New("refused") }
	if _, err := r.Verify(recording.Build{Games: build.Games, Compile: refuse}, 0); !errors.Is(err, replay.ErrOtherVersion) {
		t.Errorf("with a compiler that refuses them: %v", err)
	}
	r.Game.Sources[0].Text += "pass"
	if _, err := r.Verify(build, 0); !strings.Contains(fmt.Sprint(err), "does not repeat") {
		t.Errorf("with another source: %v", err)
	}
}

func TestScoresFollowTheModesRuleAndItsTeams(t *testing.T) {
	enemy, third := sim.NewID(1, 1), sim.NewID(3, 1)
	for teams, want := range map[match.Teams]scoring.Score{3: {Kills: 1, Deaths: 1, Points: 68}, match.FreeForAll: {Kills: 2, Deaths: 1, Points: 198}} {
		m := replaytest.New(t, "courtyard", 4)
		m.Info.Teams = teams
		m.Info.Scoring = match.Scoring{Kill: 100, TeamKill: -30, Suicide: -2}
		r := open(t, m.Record(t, 200, func(tick int, s *replay.Step) {
			s.Events = nil
			s.Annotations = slices.DeleteFunc(s.Annotations, func(n replay.Annotation) bool { return n.Kind == replay.Score })
			if victim, ok := map[int]sim.ID{10: enemy, 20: third, 190: first}[tick]; ok { // the last is in another segment
				s.Events = []sim.Event{{Kind: sim.Killed, Actor: first, Target: victim}}
			}
		}))
		if got := seek(t, r, r.Last()).State().Member(first).Score; got != want {
			t.Errorf("with %v: got %+v, want %+v", teams, got, want)
		}
	}
}

func TestAVersion1ReplayHasItsLaddersAndBuildables(t *testing.T) {
	file, err := os.ReadFile("testdata/version1-ladder.srep")
	if err != nil {
		t.Fatal(err)
	}
	r := open(t, file)
	end, _ := seek(t, r, r.Last()).Snapshots()
	if !game.Ladder.Of(&end.Players[0].State).Climbing() || game.Ladder.Of(&end.Players[1].State).Climbing() || r.Declaration.Player.Field("ladder.number") == nil {
		t.Errorf("the first player alone should climb: %+v", end.Players)
	}
	built := end.Entities[slices.IndexFunc(end.Entities, func(e replay.Entity) bool { return e.Kind == sim.Buildable })]
	got, want := r.Declaration.Kinds[built.Kind].Variants[built.Variant], rules.Default().Buildables[0]
	if got.Name != want.Name || got.SizeM != want.SizeM || r.Teams != 2 || r.Declaration.Check() != nil {
		t.Errorf("it shows %+v for %+v, among %d teams: %v", got, want, r.Teams, r.Declaration.Check())
	}
}
