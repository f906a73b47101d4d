package inputs

import (
	"math"
	"slices"
	"testing"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/matchtest"
	"github.com/salient-net/salient/server/internal/match/roster"
)

type scene struct {
	*matchtest.Fixture
	*Buffers
	c *roster.Client
}

func newScene(t *testing.T) scene {
	f := matchtest.New(t)
	s := scene{f, New(f.Roster), f.Player(sim.TeamA)}
	s.Begin(f.World.Declaration(), 0)
	s.Enter(s.c, 0)
	s.Step(sim.Command{Kind: sim.Join, Player: s.c.ID, Team: sim.TeamA})
	return s
}

// send has some inputs arrive, of which the last is for a number of ticks ahead.
func (s scene) send(ahead int, all ...sim.Input) {
	newest := s.History.Newest().Tick
	s.Receive(s.c, &wire.Inputs{Tick: newest.Add(ahead), Inputs: all}, Arrival{Newest: newest})
}

func (s scene) tick() sim.Input {
	s.Advance(s.History.Newest())
	s.Step()
	return s.Current()[s.c.ID.Slot()]
}

func TestEachTickTakesOneInputAndTheFirstCopyStands(t *testing.T) {
	s := newScene(t)
	s.send(2, sim.Input{Forward: 1}, sim.Input{Forward: 2})
	s.send(3, sim.Input{Forward: 9}, sim.Input{Forward: 3})
	got := []int{int(s.tick().Forward), int(s.tick().Forward), int(s.tick().Forward)}
	if !slices.Equal(got, []int{1, 2, 3}) || s.Counters() != (Counters{}) {
		t.Errorf("%v, with %+v", got, s.Counters())
	}
}

func TestAMissingInputIsGuessedAndThenThePlayerStops(t *testing.T) {
	s := newScene(t)
	s.send(1, sim.Input{Forward: 5, Yaw: geom.QuarterTurn, Buttons: sim.Fire})
	s.tick()
	for range repeatTicks {
		if in := s.tick(); in.Forward != 5 || !in.Guessed {
			t.Fatalf("the guess is %+v", in)
		}
	}
	if in := s.tick(); in.Forward != 0 || in.Buttons != 0 || in.Yaw != geom.QuarterTurn || s.Counters().Missing != repeatTicks+1 {
		t.Errorf("%+v, with %+v", in, s.Counters())
	}
}

func TestUntimelyInputsAreDroppedAndImpossibleOnesClamped(t *testing.T) {
	s := newScene(t)
	s.send(0, sim.Input{Right: 1})
	s.send(windowTicks+1, sim.Input{Right: 1})
	s.send(1, sim.Input{Forward: math.MinInt8})
	if in := s.tick(); in.Right != 0 || in.Forward != -sim.MaxAxis || s.Counters() != (Counters{Untimely: 2, Impossible: 1}) {
		t.Errorf("%+v, with %+v", in, s.Counters())
	}
}

func TestTheTightestArrivalIsReportedOnce(t *testing.T) {
	s := newScene(t)
	for _, ahead := range []int{4, 2, 3} {
		s.send(ahead, sim.Input{})
	}
	b := s.Of(s.c)
	if first := b.TakeTightest(); first.Early != sim.Duration(2) || b.TakeTightest().Valid || b.AheadTicks() != 4 {
		t.Errorf("%+v, and %d ticks ahead", first, b.AheadTicks())
	}
}

func TestTheRewindIsBoundedByTheRTTAndByTheAcks(t *testing.T) {
	const tick = 1000
	for name, c := range map[string]struct {
		ackAge, claimed, want int
		possible              bool
	}{
		"an honest view time":        {ackAge: 2, claimed: 8, want: 8, possible: true},
		"an old view time":           {ackAge: 2, claimed: 25, want: 2 + viewSlackTicks, possible: true},
		"acks that are held back":    {ackAge: 20, claimed: 27, want: 1 + snapshot.Interval + viewSlackTicks, possible: true},
		"a snapshot that is unacked": {ackAge: 10, claimed: 5, want: 10},
	} {
		var limit rewindLimit
		limit.observeAck(sim.Tick(tick - c.ackAge))
		limit.observeRTT(0, 1)
		view, possible := limit.clamp(sim.ViewTime{Age: uint8(c.claimed)}, tick)
		if int(view.Age) != c.want || possible != c.possible {
			t.Errorf("%s: an age of %d, possible: %v", name, view.Age, possible)
		}
	}
}

func TestControlsThatTheGameDoesNotDeclareAreCleared(t *testing.T) {
	s := newScene(t)
	s.Begin(&decl.Game{Buttons: make([]decl.Button, 1), Axes: make([]decl.Axis, 1)}, 0)
	s.Enter(s.c, 0)
	s.send(1, sim.Input{Buttons: 3 << decl.FirstButtonBit, Axes: [4]int8{math.MinInt8, 5}})
	if in := s.tick(); in.Buttons != 1<<decl.FirstButtonBit || in.Axes != [4]int8{-sim.MaxAxis} || s.Counters().Impossible != 1 {
		t.Errorf("%+v, with %+v", in, s.Counters())
	}
}

func TestAGuessKeepsAOneShotButtonDownOnlyIfThatIsNoPress(t *testing.T) {
	const button = 1 << decl.FirstButtonBit
	for name, c := range map[string]struct {
		player sim.Player
		want   sim.Buttons
	}{
		"it is down already":          {sim.Player{Health: 1, Down: button}, button},
		"the player has just spawned": {sim.Player{Health: 1}, 0},
		"the player may spawn now":    {sim.Player{Down: button}, 0},
	} {
		b := Buffer{controls: controls{oneShot: button}, started: true, last: sim.Input{Buttons: button}}
		for tick := range sim.Tick(2 * repeatTicks) {
			if in, _ := b.take(tick, &c.player); in.Buttons != c.want {
				t.Fatalf("%s: guess %d has the buttons %b", name, tick, in.Buttons)
			}
		}
	}
}

func TestEachClaimIsClampedLikeAViewTimeAndNoneIsGuessed(t *testing.T) {
	s := newScene(t)
	old := sim.ViewTime{Age: sim.MaxRewind, ClaimedTarget: 3}
	s.send(1, sim.Input{ViewTime: old, Claims: [sim.MaxClaims]sim.ViewTime{old, {}, old}})
	if in := s.tick(); in.ViewTime.Age >= sim.MaxRewind || in.Claims != [sim.MaxClaims]sim.ViewTime{in.ViewTime} {
		t.Errorf("the input is %+v", in)
	}
	if guess := s.tick(); guess.Claims != [sim.MaxClaims]sim.ViewTime{} {
		t.Errorf("the guess is %+v", guess)
	}
}
