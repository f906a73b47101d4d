package client

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

// A scanner is a game whose hook makes a lag compensated query, and emits an event, on the ticks that a test picks.
type scanner struct {
	*game.Game
	scansAt func(tick sim.Tick) bool
	// found counts the queries that met a player.
	found int
}

func newScanner() *scanner {
	s := &scanner{Game: game.New("scanner"), scansAt: func(sim.Tick) bool { return false }}
	scanned := s.Event("scanned")
	s.OnPlayer(game.AfterMove, func(p *game.Player) {
		if s.scansAt(p.Tick()) && p.ID.Slot() == 0 {
			s.found += len(p.Near(p.Feet, 20, sim.Enemies))
			scanned.Emit(p)
		}
	})
	return s
}

func (s *scriptedServer) play(intervals int) {
	for range intervals {
		s.wait(50 * ms)
		s.snapshot(wire.Snapshot{})
		s.View(s.now)
	}
}

func TestTheWholeViewTimeIsSentForAWhileAfterAQueryAndIsWhatARollbackRuns(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		g := newScanner()
		s := playingWith(t, Config{Name: "test", Game: g.Game, Others: mode})
		s.play(6)
		scanAt := s.predictor.nextTick() + 10
		g.scansAt = func(tick sim.Tick) bool { return tick == scanAt }
		s.inputs = nil
		s.play(30)
		for _, packet := range s.inputs {
			sent, since := packet.Inputs[len(packet.Inputs)-1].ViewTime, packet.Tick.Since(scanAt)
			// A rollback over the query starts the margin afresh.
			if whole := sent.Span != 0; whole && (since < 0 || since > viewTimeMargin+15) || !whole && since >= 0 && since < viewTimeMargin {
				t.Errorf("mode %d sent %+v, %d ticks after the query", mode, sent, since)
			}
			if stored := s.Session.inputs.at(packet.Tick).ViewTime; stored != sent {
				t.Errorf("mode %d sent %+v, and a rollback would run %+v", mode, sent, stored)
			}
		}
	}
}

func TestQueriesAndEventsOfAGameAllocateNothing(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		g := newScanner()
		g.scansAt = func(sim.Tick) bool { return true }
		s := playingWith(t, Config{Name: "test", Game: g.Game, Others: mode})
		s.frame.Players[1].Team = sim.TeamB
		s.frame.Players[1].Feet.Z = -5
		s.outbox.transport = discardSender{}
		s.play(sim.HistoryFrames)
		s.Events()
		s.events.waiting = make([]Event, 0, 256)
		s.events.taken = make([]Event, 0, 256)
		s.predictedEvents.records = slices.Grow(s.predictedEvents.records, 64)
		g.found = 0
		run := func() {
			for range 10 {
				s.wait(time.Second / sim.TickRate)
				s.predictor.rollBackTo(s.predictor.baseFrame(s.snapshots.Snapshot(s.predictor.checked)))
				s.View(s.now)
			}
			s.Events()
		}
		if allocations := testing.AllocsPerRun(2, run); allocations != 0 || g.found < 100 {
			t.Errorf("mode %d: %v allocations in each run, and %d queries met the enemy", mode, allocations, g.found)
		}
	}
}

// kindsOf returns the kinds of the events that concern a game's own.
func kindsOf(events []Event) (kinds []EventKind) {
	for _, e := range events {
		if e.Declared != nil {
			kinds = append(kinds, e.Kind)
		}
	}
	return kinds
}

func TestAGamesEventIsGivenOnceWhoeverMakesItFirst(t *testing.T) {
	for name, c := range map[string]struct {
		// The hook emits this many ticks after the newest that is predicted, and after a rollback that many. The server
		// says so before the rollback if early.
		first, second int
		early         bool
		want          []EventKind
	}{
		"a rollback repeats it":                {first: 1, second: 1, want: []EventKind{GameEvent, Confirmed}},
		"a rollback puts it off":               {first: 1, second: 12, want: []EventKind{GameEvent, Confirmed}},
		"only a rollback makes it":             {first: -99, second: 1, want: []EventKind{GameEvent, Confirmed}},
		"only the server makes it":             {first: -99, second: -99, want: []EventKind{GameEvent}},
		"the server's overtakes a rollback":    {first: -99, second: 1, early: true, want: []EventKind{GameEvent}},
		"it is confirmed and then rolled back": {first: 1, second: 2, early: true, want: []EventKind{GameEvent, Confirmed}},
	} {
		g := newScanner()
		s := playingWith(t, Config{Name: "test", Game: g.Game})
		s.play(6)
		start := s.predictor.newest().Tick
		fromServer := &wire.Events{Events: []wire.Event{{Kind: decl.FirstEvent, Tick: start.Add(max(c.second, 1)), Actor: s.ID(), Target: s.ID()}}}
		g.scansAt = func(tick sim.Tick) bool { return tick == start.Add(c.first) }
		s.wait(40 * ms)
		if c.early {
			s.say(fromServer)
		}
		g.scansAt = func(tick sim.Tick) bool { return tick == start.Add(c.second) }
		s.frame.Players[0].Health--
		s.play(4)
		if !c.early {
			s.say(fromServer)
		}
		s.play(10)
		s.Leave()
		if got := kindsOf(s.Events()); !slices.Equal(got, c.want) || s.Stats().Rollbacks == 0 {
			t.Errorf("%s: got %v, want %v", name, got, c.want)
		}
	}
}

func TestTheEndOfASessionSettlesAGamesEvents(t *testing.T) {
	g := newScanner()
	s := playingWith(t, Config{Name: "test", Game: g.Game})
	next := s.predictor.nextTick()
	g.scansAt = func(tick sim.Tick) bool { return tick == next }
	s.wait(40 * ms)
	s.say(&wire.Events{Events: []wire.Event{{Kind: decl.FirstEvent, Tick: next, Actor: sim.NewID(1, 1), Target: sim.NewID(1, 1)}}})
	s.Leave()
	if got := kindsOf(s.Events()); !slices.Equal(got, []EventKind{GameEvent, Cancelled, GameEvent}) {
		t.Errorf("got %v", got)
	}
}

func TestAnEventOrAWeaponThatTheMatchLacksIsMalformed(t *testing.T) {
	s := playing(t)
	s.Events()
	s.say(&wire.Events{Events: []wire.Event{{Kind: decl.FirstEvent}, {Kind: schema.EventKindHit, Weapon: 200}}})
	if events := s.Events(); len(events) != 0 || s.Stats().Malformed != 2 {
		t.Errorf("%+v, and %d malformed", events, s.Stats().Malformed)
	}
}

func TestInAFreeForAllNoOneIsMarkedAndAnyoneCanBeHit(t *testing.T) {
	for _, team := range []sim.Team{sim.Solo, sim.MaxTeams} {
		s := playing(t)
		s.frame.Players[0].Team = team
		s.frame.Players[0].Rounds[0] = 30
		s.frame.Players[1].Team = team
		s.frame.Players[1].Feet.Z = -5
		s.say(&wire.Events{Events: []wire.Event{{Kind: schema.EventKindJoined, Actor: sim.NewID(1, 1), Amount: uint16(team), Name: "other"}}})
		s.play(6)
		marked := len(s.View(s.now).Markers) > 0
		s.SetControls(s.now, Controls{Buttons: sim.Fire})
		s.wait(17 * ms)
		hit := slices.ContainsFunc(s.Events(), func(e Event) bool { return e.Kind == PredictedHit })
		if solo := team == sim.Solo; marked == solo || hit != solo || s.Roster()[0].Team != team {
			t.Errorf("in team %d the other is marked: %v, and hit: %v", team, marked, hit)
		}
	}
}

func TestRequestsGoBeforeReadyAndOnlyASpawnsNameIsRepeatedInTheNextMatch(t *testing.T) {
	s := playingWith(t, Config{Name: "test", Team: 3, Spawn: "gate"})
	for _, err := range []error{s.RequestTeam(4), s.RequestSpawn(SpawnRequest{"tower", 7})} {
		if err != nil {
			t.Fatal(err)
		}
	}
	if s.RequestTeam(0) == nil || s.RequestTeam(sim.Solo) == nil || s.RequestSpawn(SpawnRequest{Name: "\x00"}) == nil {
		t.Error("a bad request was taken")
	}
	next := *s.welcome
	next.Match = 1000
	s.say(&next)
	want := []any{
		wire.TeamRequest{Team: 3}, wire.SpawnRequest{Name: "gate"}, "ready",
		wire.TeamRequest{Team: 4}, wire.SpawnRequest{Name: "tower", Near: 7}, wire.SpawnRequest{Name: "tower"}, "ready",
	}
	if !slices.Equal(s.joining, want) {
		t.Errorf("got %+v", s.joining)
	}
}
