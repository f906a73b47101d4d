//go:build cgo

package session_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/dial"
	"github.com/salient-net/salient/core/geom"
	state "github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/roster"
	"github.com/salient-net/salient/server/internal/match/session"
	"github.com/salient-net/salient/server/mode"
)

func anyOf[T any](random *rand.Rand, values ...T) T { return values[random.IntN(len(values))] }

func TestCarelessOrdersHarmNeitherServerNorClient(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	number := func() float32 {
		if random.IntN(6) > 0 {
			return 8 * random.Float32()
		}
		return anyOf(random, float32(math.NaN()), float32(math.Inf(1)), 399, -399, 4000, -8000, 16000, 1e30)
	}
	m := newMatch(t, setup{level: courtyard(t), settings: brief(), configure: func(c *session.Config) { c.FillBots = 6 }, mode: scripted(func(m *mode.Match) {
		ids := []sim.ID{0, 1, 127, 500, sim.NewID(500, 1), sim.NewID(20000, 1), math.MaxUint32}
		for _, p := range m.Players {
			ids = append(ids, p.ID, p.ID)
		}
		for range min(len(m.Frame.Entities), 6) {
			ids = append(ids, anyOf(random, m.Frame.Entities...).ID)
		}
		for range 8 {
			m.Order(sim.Command{
				Kind: sim.CommandKind(random.IntN(11)), Team: sim.Team(random.IntN(4)), What: sim.EntityKind(random.IntN(7)),
				Variant: anyOf[uint8](random, 0, 1, 2, 255), Amount: anyOf[uint16](random, 1, 65535), Player: anyOf(random, ids...), Entity: anyOf(random, ids...),
				Feet: geom.V(number(), number(), number()), Velocity: geom.V(number(), number(), number()),
			})
		}
	})})
	m.join(delayed)
	m.join(delayed)
	m.run(15 * time.Second)
	for _, p := range m.players {
		if p.State() != client.Playing || p.Stats().Malformed != 0 || p.Match().Phase != state.Playing {
			t.Errorf("ended with %v, in %+v, with %+v", p.Ending(), p.Match(), p.Stats())
		}
	}
}

func TestCarelessStateOrFloodEndsTheMatchInSightOfThePlayers(t *testing.T) {
	for name, fault := range map[string]script{
		"holds without end": func(m *mode.Match) { m.State.Holds = append(m.State.Holds, state.Hold{}) },
		"no such owner":     func(m *mode.Match) { m.State.Holds = []state.Hold{{Owner: 3}} },
		"no such taker":     func(m *mode.Match) { m.State.Holds = []state.Hold{{Taker: 3}} },
		"no such percent":   func(m *mode.Match) { m.State.Holds = []state.Hold{{Percent: math.MinInt}} },
		"a flood": func(m *mode.Match) {
			for range 5000 {
				m.Teleport(0, geom.Vec3{}, 0)
			}
		},
	} {
		m := newMatch(t, setup{level: field(t, 20), settings: brief(), mode: scripted(fault)})
		p := m.join(delayed)
		m.run(2 * time.Second)
		if p.Match().Phase != state.Results {
			t.Errorf("%s: the phase is %q", name, p.Match().Phase)
		}
	}
}

func TestCarelessModeCannotHideOrForgeHowTheMatchStands(t *testing.T) {
	holds := slices.Repeat([]state.Hold{{Owner: 1, Taker: 2, Percent: 100, Open: [2]bool{false, true}}}, 12)
	kind := scripted(func(m *mode.Match) {
		m.State = state.State{Winner: sim.TeamB, Scores: [sim.MaxTeams]int{math.MinInt, math.MinInt}, Holds: holds}
		if m.Frame.Age == 1 {
			for i := range 33 {
				m.Publish(fmt.Sprint("news ", i), nil)
			}
		}
		m.Send(mode.Audience{}, state.StateMessage, []byte("{"))
		m.Publish(state.StateMessage, []byte("{"))
	})
	kind.Name = strings.Repeat("&", 32)
	m := newMatch(t, setup{level: field(t, 20), settings: brief(), mode: kind})
	p := m.join(delayed)
	m.run(2 * time.Second)
	news := slices.DeleteFunc(p.Messages(), func(message client.Message) bool { return !strings.HasPrefix(message.Name, "news") })
	if s := p.Match(); s.Mode != kind.Name || s.Phase != state.Warmup || s.Winner != sim.NoTeam || len(s.Holds) != 12 || len(news) != 32 || p.Stats().Malformed != 0 {
		t.Errorf("%+v, with %d names and %d malformed", s, len(news), p.Stats().Malformed)
	}
}

func TestCarelessOrdersOnEveryTickLetAnEmptyServerIdle(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), settings: brief(), mode: scripted(func(m *mode.Match) {
		m.Order(sim.Command{Kind: sim.Switch, Entity: m.Frame.Entities[0].ID, Open: len(m.Players) > 0})
	})})
	p := m.join(delayed)
	p.Leave()
	m.until("the server idles", time.Second, m.server.Idle)
	if m.frame().Players[0].Present() {
		t.Error("it idles before the player is seen off")
	}
}

func TestCarelessScoresOnEveryTickLeaveRoomForSnapshots(t *testing.T) {
	scoring := true
	m := newMatch(t, setup{level: field(t, 800), settings: brief(), configure: func(c *session.Config) { c.FillBots = 64 }, mode: scripted(func(m *mode.Match) {
		for _, p := range m.Players {
			if scoring {
				m.Score(p.ID, 1)
			}
		}
	})})
	p, standings := m.join(delayed), 0
	m.run(3 * time.Second)
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if scores, ok := message.(*wire.Scores); ok {
			standings += len(scores.Standings)
		}
		return true
	}
	m.run(2 * time.Second)
	if standings > 320 {
		t.Errorf("%d bytes of scores a second", 16*standings/2)
	}
	scoring = false
	m.run(1500 * ms)
	for _, want := range m.server.Roster() {
		if got, _ := p.Member(want.ID); got.Score != want.Score {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheScoresOfALargeMatchComeInPartsThatTheBudgetCovers(t *testing.T) {
	scoring, most := false, 0
	m := newMatch(t, setup{level: field(t, 800), maxPlayers: 200, settings: brief(), configure: func(c *session.Config) { c.FillBots = 200 }, mode: scripted(func(m *mode.Match) {
		for i := 0; scoring && i < len(m.Players); i++ {
			m.Score(m.Players[i].ID, 1+i)
		}
		scoring = false
	})})
	p := m.join(delayed)
	m.run(4 * time.Second)
	m.outbound = func(_ transport.Peer, message wire.Message) bool {
		if scores, ok := message.(*wire.Scores); ok {
			most = max(most, len(scores.Standings))
		}
		return true
	}
	scoring = true
	m.run(1500 * ms)
	if 16*most > budget.MaxKbps*1000/8/10 || len(m.server.Roster()) != 200 {
		t.Errorf("%d of %d scores came at once, which is over a tenth of a second's budget", most, len(m.server.Roster()))
	}
	for _, want := range m.server.Roster() {
		if got, _ := p.Member(want.ID); got.Score != want.Score || got.Score == 0 {
			t.Fatalf("got %+v, want %+v", got, want)
		}
	}
}

func TestCarelessModeHearsOnlyFromItsPlayers(t *testing.T) {
	heard := 0
	m := newMatch(t, setup{level: field(t, 20), settings: brief(), mode: scripted(func(m *mode.Match) {
		for _, message := range m.Messages {
			heard += int(m.Player(message.From).Team)
		}
	})})
	p := m.join(delayed)
	check(t, p.Send("vote", nil))
	m.until("it is heard", time.Second, func() bool { return heard > 0 })
	m.inbound = func(event transport.Event, message wire.Message) bool {
		if _, last := message.(*wire.Note); last {
			m.server.Handle(m.now, event)
			check(t, m.server.Kick(p.ID(), ""))
		}
		return true
	}
	check(t, p.Send("last words", nil))
	m.run(time.Second)
	if m.server.State().Phase != state.Warmup || len(m.server.Roster()) != 0 {
		t.Errorf("%+v", m.server.State())
	}
}

// selfSpawner keeps everyone waiting, and spawns them itself.
type selfSpawner struct{ asked *int }

func (r selfSpawner) Tick(m *mode.Match) {
	for _, p := range m.Players {
		if !m.Frame.Player(p.ID).Alive() {
			m.Spawn(p.ID, m.World.Level().Spawns()[1], 0)
		}
	}
}

func (r selfSpawner) Spawn(*mode.Match, *mode.Player) mode.Spawn {
	*r.asked++
	return mode.Spawn{Wait: true}
}

func TestANewcomerWhomTheModeSpawnsIsNoLongerDue(t *testing.T) {
	asked := 0
	m := newMatch(t, setup{level: field(t, 20), settings: brief(), mode: mode.Kind{Name: "rounds", New: func(*sim.World, mode.Settings) (mode.Mode, error) {
		return selfSpawner{&asked}, nil
	}}})
	p := m.join(delayed)
	m.run(200 * ms)
	asked = 0
	m.run(time.Second)
	if asked != 0 || !m.frame().Player(p.ID()).Alive() {
		t.Errorf("asked %d times about %+v", asked, m.frame().Player(p.ID()))
	}
}

func TestADrainEndsAWarmupThatWaitsForPlayers(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), mode: mode.Builtin()[0], settings: brief()})
	m.join(delayed)
	m.server.Drain()
	m.until("the match is over", 2*time.Second, m.server.Over)
}

func TestTheWarmupsScoreIsClearedForAPlayerOnTheWayBack(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), settings: brief(func(s *mode.Settings) {
		s.MinPlayers = 1
		s.WarmupS = 3
	}), mode: scripted(func(m *mode.Match) {
		for _, p := range m.Players {
			if m.State.Phase == state.Warmup {
				m.Score(p.ID, 1)
			}
		}
	})})
	m.join(delayed)
	gone := m.join(delayed)
	gone.Leave()
	var ready []transport.Event
	m.inbound = func(event transport.Event, message wire.Message) bool {
		_, held := message.(*wire.Ready)
		event.Data = slices.Clone(event.Data)
		if held {
			ready = append(ready, event)
		}
		return !held
	}
	m.connect(delayed, func(o *dial.Options) { o.RejoinKey = gone.RejoinKey() })
	m.until("play begins", 4*time.Second, func() bool { return m.server.State().Phase == state.Playing })
	m.server.Handle(m.now, ready[0])
	if roster := m.server.Roster(); len(roster) != 2 || roster[1].Score != 0 {
		t.Errorf("%+v", roster)
	}
}

func TestWhatOneMatchSentDoesNotArriveInTheNext(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), mode: mode.Builtin()[0], settings: brief()})
	p := m.join(delayed)
	for m.server.Send(roster.Everyone(), "old", make([]byte, 1000)) == nil {
		continue
	}
	m.change(stillYard(t), mode.Builtin()[0])
	m.until("the map changes", 5*time.Second, func() bool { return p.count(client.MapChanged) == 1 })
	before := len(p.Messages())
	m.run(2 * time.Second)
	var after []string
	for _, message := range p.Messages() {
		after = append(after, message.Name)
	}
	slices.Sort(after)
	if before < 60 || !slices.Equal(after, []string{state.StateMessage, state.TeamsMessage}) {
		t.Errorf("%d messages before the change, and %q after", before, after)
	}
}

func TestCarelessVehiclesStopAtALimit(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), settings: brief(), mode: scripted(func(m *mode.Match) {
		for i := range 50 {
			m.Order(sim.Command{Kind: sim.Place, What: sim.Vehicle, Feet: geom.V(float32(10*i), 0, float32(10*m.Frame.Age))})
		}
	})})
	m.run(200 * ms)
	if len(m.frame().Entities) != 128 {
		t.Errorf("%d vehicles", len(m.frame().Entities))
	}
}
