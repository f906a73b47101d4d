package client

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// Whole matches are tested in server/internal/match/session. Here the test plays the server.

const ms = time.Millisecond

// A scriptedServer sends one session the snapshots of a frame that a test sets, and keeps the inputs that come back.
type scriptedServer struct {
	*Session
	t      *testing.T
	now    time.Duration
	inputs []wire.Inputs
	// joining has the requests and each Ready, in order.
	joining []any

	frame     sim.Frame
	baselines *snapshot.Baselines
	encoder   snapshot.Encoder
	markers   []int
}

func (s *scriptedServer) Send(_ transport.Peer, channel transport.Channel, data []byte) {
	message, err := wire.FromClient().Decode(channel, data)
	if err != nil {
		s.t.Fatal(err)
	}
	switch m := message.(type) {
	case *wire.Inputs:
		s.inputs = append(s.inputs, *m)
	case *wire.TeamRequest:
		s.joining = append(s.joining, *m)
	case *wire.SpawnRequest:
		s.joining = append(s.joining, *m)
	case *wire.Ready:
		s.joining = append(s.joining, "ready")
	}
}

func (*scriptedServer) Disconnect(transport.Peer) {}

func (s *scriptedServer) say(m wire.Message) {
	var e wire.Encoder
	channel, data := e.Encode(m)
	s.Handle(s.now, transport.Event{Kind: transport.Received, Channel: channel, Data: data})
}

// snapshot sends the current frame as the next interval's snapshot.
func (s *scriptedServer) snapshot(m wire.Snapshot) {
	for range snapshot.Interval {
		s.frame.Tick++
		s.baselines.Add(&s.frame)
	}
	m.Tick = s.frame.Tick
	interest := snapshot.Interest{Players: []snapshot.Relevant{{Slot: 1, Weight: 1}}, Entities: &snapshot.EntitySet{}, Markers: s.markers}
	for _, e := range s.frame.Entities {
		interest.Entities.Add(e.ID.Slot())
	}
	m.BaselineAge, m.Entities = s.encoder.Encode(snapshot.NewDeltaCache(s.baselines), 0, &interest, 1000)
	s.say(&m)
}

func (s *scriptedServer) wait(d time.Duration) {
	for end := s.now + d; s.now < end; {
		s.now += ms
		s.Update(s.now)
	}
}

func (s *scriptedServer) setOthers(mode Mode) {
	if err := s.SetOthers(mode); err != nil {
		s.t.Fatal(err)
	}
}

// playing returns a session that has downloaded a floor and got its first snapshot, 80 ms away.
func playing(t *testing.T) *scriptedServer { return playingWith(t, Config{Name: "test"}) }

func playingWith(t *testing.T, config Config) *scriptedServer {
	s := &scriptedServer{t: t}
	floor := geom.Triangle{A: geom.V(-99, 0, 99), B: geom.V(99, 0, 99), C: geom.V(0, 0, -99)}
	l, _ := level.Bake(level.Source{Faces: []level.Face{{Triangle: floor}}})
	hash, stream, _ := wire.PackMap(l.Encode())
	s.Session, _ = NewSession(config, s)
	s.Handle(0, transport.Event{Kind: transport.Connected, Peer: transport.ServerPeer})
	s.wait(80 * ms)
	s.say(&wire.Welcome{Rules: rules.Default(), MapHash: hash, MapStreamBytes: len(stream), MapFileBytes: len(l.Encode())})
	s.say(&wire.StreamFragment{Data: stream})
	s.baselines = snapshot.NewBaselines(s.World())
	standing := sim.Player{Generation: 1, Team: sim.TeamA, Life: 1, Health: 100, HeightCm: 180, Grounded: true}
	s.frame.Players = []sim.Player{standing, standing}
	s.snapshot(wire.Snapshot{})
	if s.State() != Playing {
		t.Fatalf("state %v: %v", s.State(), s.Ending())
	}
	return s
}

func TestATapBetweenTwoTicksCountsOnce(t *testing.T) {
	s := playing(t)
	s.SetControls(s.now, Controls{Buttons: sim.Jump, Forward: float32(math.NaN()), Right: -7})
	s.SetControls(s.now, Controls{Forward: float32(math.NaN()), Right: -7})
	s.wait(50 * ms)
	got := s.inputs[len(s.inputs)-1].Inputs
	for i := range got {
		got[i].ViewTime = sim.ViewTime{}
	}
	if want := []sim.Input{{Buttons: sim.Jump, Right: -127}, {Right: -127}, {Right: -127}}; !slices.Equal(got[len(got)-3:], want) {
		t.Errorf("sent %+v", got)
	}
}

func TestInputsRepeatUntilAckedOrTooLateToMatter(t *testing.T) {
	s := playing(t)
	s.wait(50 * ms)
	sent := func() wire.Inputs { return s.inputs[len(s.inputs)-1] }
	if last := sent(); len(last.Inputs) != 1+maxRepeats || last.Ack != s.frame.Tick {
		t.Errorf("with none acked, sent %+v", last)
	}
	held := sent().Tick.Since(s.frame.Tick) - 4
	s.snapshot(wire.Snapshot{InputsHeld: held})
	s.wait(17 * ms)
	if len(sent().Inputs) != sent().Tick.Since(s.frame.Tick)-held || len(sent().Inputs) > maxRepeats {
		t.Errorf("with most held, sent %+v", sent())
	}
	s.snapshot(wire.Snapshot{Tightest: wire.Arrival{Valid: true, Tick: sent().Tick, Early: 30 * ms}})
	s.wait(100 * ms)
	if len(sent().Inputs) != 3 {
		t.Errorf("arriving under two ticks early, sent %+v", sent())
	}
}

func TestPredictionWaitsWhenSnapshotsStopAndTheSessionThenEnds(t *testing.T) {
	s := playing(t)
	s.SetControls(s.now, Controls{Forward: 1})
	s.wait(5 * time.Second)
	if _, tick := s.Predicted(); tick.Since(s.frame.Tick) != maxLead || s.State() != Playing {
		t.Errorf("%d ticks ahead", tick.Since(s.frame.Tick))
	}
	s.wait(silenceLimit)
	if s.Ending() == nil || s.Ending().Reason != TimedOut {
		t.Errorf("ending: %v", s.Ending())
	}
}

func TestControlsLapseWhenTheGameStopsSettingThem(t *testing.T) {
	s := playing(t)
	s.SetControls(s.now, Controls{Forward: 1, Yaw: 5})
	for range 30 {
		s.wait(50 * ms)
		s.snapshot(wire.Snapshot{})
	}
	if last := s.inputs[len(s.inputs)-1].Inputs; last[len(last)-1] != (sim.Input{Yaw: 5, ViewTime: last[len(last)-1].ViewTime}) {
		t.Errorf("still sending %+v", last)
	}
}

func TestOthersAreDrawn100msBehindAtAnyFrameRate(t *testing.T) {
	for _, fps := range []time.Duration{30, 60, 144} {
		s := playing(t)
		start, other := s.now, &s.frame.Players[1]
		for frame, sent := time.Duration(1), time.Duration(0); frame < 3*fps; frame++ {
			at := start + frame*time.Second/fps
			for ; start+(sent+1)*50*ms <= at; sent++ {
				s.now = start + (sent+1)*50*ms
				other.Feet.X = 0.3 * float32(sent+1) // 6 m/s
				s.snapshot(wire.Snapshot{})
			}
			want := 6 * max((at-start-interpolationDelay).Seconds(), 0)
			if got := s.View(at).Others[0].Feet.X; math.Abs(float64(got)-want) > 0.002 {
				t.Fatalf("at %d fps, frame %d: x is %v, want %v", fps, frame, got, want)
			}
		}
	}
}

func TestOthersBulletsGiveOneTracerEach(t *testing.T) {
	s := playing(t)
	tracers := 0
	for i := range 20 {
		if i >= 3 && i < 13 {
			s.frame.Players[1].Shots += uint8(i % 2)
		}
		s.snapshot(wire.Snapshot{})
		for range 5 {
			s.wait(10 * ms)
			s.View(s.now)
		}
	}
	for _, event := range s.Events() {
		if event.Kind == Shot && event.Actor == sim.NewID(1, 1) {
			tracers++
		}
	}
	if tracers != 5 {
		t.Errorf("%d tracers for 5 bullets", tracers)
	}
}

func TestAFaultyServerCannotCrashTheClient(t *testing.T) {
	s := playing(t)
	s.say(&wire.Welcome{Rules: rules.Default()})
	s.say(&wire.StreamFragment{Data: []byte{1}})
	s.say(&wire.Snapshot{Tick: 99, Entities: []byte{0xff, 0xff}})
	for _, spoil := range []func(p *sim.Player){
		func(p *sim.Player) { p.Feet.X = float32(math.NaN()) }, func(p *sim.Player) {
			p.Team = sim.NoTeam
			p.Feet.Y = -999
		},
		func(p *sim.Player) { p.Loadout = 31 }, func(p *sim.Player) { p.Slot = 5 }, func(p *sim.Player) { p.Stance = 3 }, func(p *sim.Player) { p.InHand = 200 },
	} {
		for slot, good := range s.frame.Players {
			spoil(&s.frame.Players[slot])
			s.snapshot(wire.Snapshot{})
			s.wait(50 * ms)
			s.View(s.now)
			s.frame.Players[slot] = good
		}
	}
	if s.Stats().Malformed < 3+6 || s.State() != Playing {
		t.Fatalf("%+v, %v", s.Stats(), s.Ending())
	}
	// Send ticks that jump about, with nonsensical arrival reports.
	random := geom.Random(1)
	for range 3000 {
		s.frame.Tick = s.frame.Tick.Add(int(int32(random.Uint64()) >> random.Below(32)))
		own := &s.frame.Players[0]
		own.Health = uint8(random.Below(2))
		own.HeightCm = uint16(random.Uint64())
		own.Seat = uint8(random.Uint64())
		own.Feet.Y = random.Between(-999, 9)
		own.Vehicle, own.Carrier = sim.ID(random.Below(2))*sim.NewID(2000, 1), sim.ID(random.Uint64())
		_, newest := s.Predicted()
		s.snapshot(wire.Snapshot{InputsHeld: random.Below(256), Tightest: wire.Arrival{Valid: true, Tick: newest, Early: time.Duration(random.Below(6000)-3000) * ms}})
		s.SetControls(s.now, Controls{Buttons: sim.Buttons(random.Uint64()), Slot: random.Below(9)})
		s.wait(time.Duration(random.Below(4)) * ms)
		s.View(s.now)
	}
	s.frame.Players[0].Generation++
	s.frame.Tick = s.predictor.confirmed
	s.snapshot(wire.Snapshot{})
	if s.State() != Closed {
		t.Error("the session took another player's snapshot")
	}
}

func TestOnlyARelayedInputThatChangesAPredictedTickCausesARollback(t *testing.T) {
	s := playing(t)
	if s.SetOthers(Predicted) != nil || s.SetOthers(Predicted+1) == nil {
		t.Fatal("the mode was not checked")
	}
	s.frame.Players[1].Feet.X = 10
	s.frame.Players[1].Life = 2
	s.snapshot(wire.Snapshot{})
	s.View(s.now)
	s.wait(100 * ms)
	base, run := s.frame.Tick, sim.Input{Forward: sim.MaxAxis}
	_, newest := s.Predicted()
	for _, c := range []struct {
		name      string
		tick      sim.Tick
		inputs    []sim.Input
		rollbacks uint64
	}{
		{"older than the snapshot", base - 1, []sim.Input{run}, 0},
		{"as assumed", base + 2, []sim.Input{{}}, 0},
		{"not predicted yet", newest + 5, []sim.Input{run}, 0},
		{"changed", base + 3, []sim.Input{run}, 1},
		{"a repeat", base + 3, []sim.Input{run}, 0},
		{"three in one view", base + 4, []sim.Input{{Right: 9}, {Right: 99}, run}, 1},
	} {
		s.View(s.now)
		before := s.Stats().Rollbacks
		for i, in := range c.inputs {
			s.say(&wire.Relay{Tick: c.tick.Add(i), Inputs: []wire.Relayed{{Slot: 1, Tick: c.tick.Add(i), Input: in}}})
			s.Update(s.now)
		}
		if got := s.Stats().Rollbacks - before; got != c.rollbacks {
			t.Errorf("%s: %d rollbacks", c.name, got)
		}
	}
	jumped := s.View(s.now).Others[0].Feet
	s.wait(200 * ms)
	if later := s.View(s.now).Others[0].Feet; jumped.Sub(geom.V(10, 0, 0)).Length() > 0.001 || later.Z > -0.8 {
		t.Errorf("the other was drawn at %v, and then at %v", jumped, later)
	}
}

func TestSnapshotsStayInOrderWhenTicksLeapRoundTheWrap(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		for leap := 1 << 26; leap < math.MaxInt32-1<<26; leap += 1 << 26 {
			s := playing(t)
			s.setOthers(mode)
			for range 50 {
				s.frame.Tick = s.frame.Tick.Add(leap)
				s.snapshot(wire.Snapshot{})
				s.View(s.now)
				s.wait(ms)
			}
			if _, tick := s.Confirmed(); tick != s.frame.Tick {
				t.Fatalf("in leaps of %d: at tick %d, not %d", leap, tick, s.frame.Tick)
			}
		}
	}
}

func TestAFaultyServerCannotCrashAClientThatPredictsOthers(t *testing.T) {
	s, random := playing(t), geom.Random(2)
	jeep := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Vehicle, Health: 9, Rotation: geom.YawQuat(0)}
	s.frame.Entities = []sim.Entity{jeep}
	for range 3000 {
		s.frame.Tick = s.frame.Tick.Add(random.Below(2) * random.Below(90))
		s.frame.Entities[0].Seats = uint8(random.Uint64())
		for i := range s.frame.Players {
			p := &s.frame.Players[i]
			p.Health = uint8(random.Below(4))
			p.Seat = uint8(random.Below(8))
			p.Vehicle = sim.ID(random.Below(2)) * jeep.ID
			p.Feet = geom.V(random.Between(-2, 2), random.Between(-2, 2), 0)
		}
		s.frame.Players[1].Generation = uint16(random.Below(3))
		s.snapshot(wire.Snapshot{})
		for range 3 {
			in := sim.Input{Buttons: sim.Buttons(random.Uint64()), Right: int8(random.Uint64()), Pitch: random.Angle()}
			tick := s.frame.Tick.Add(random.Below(80) - 10)
			s.say(&wire.Relay{Tick: tick, Inputs: []wire.Relayed{{Slot: random.Below(3), Tick: tick, Input: in, Aimed: true}}})
			s.SetControls(s.now, Controls{Buttons: sim.Buttons(random.Uint64())})
			s.wait(time.Duration(random.Below(20)) * ms)
			if s.SetOthers(Mode(min(random.Below(9), 1))) != nil {
				t.Fatal("the mode was refused")
			}
			s.View(s.now)
		}
		s.Events()
	}
	if s.State() != Playing || s.Stats().RelayedInputs < 1000 || len(s.remotes[Predicted].(*predictedPlayers).queues[1]) > maxLead {
		t.Errorf("%+v, %v", s.Stats(), s.Ending())
	}
}

func TestALateMarkerIsNotTakenForTheEnemyWhoHasItsSlot(t *testing.T) {
	for team, want := range map[sim.Team]int{sim.TeamA: 1, sim.TeamB: 0} {
		s := playing(t)
		s.frame.Players = append(s.frame.Players, s.frame.Players[1])
		s.say(&wire.Events{Events: []wire.Event{{Kind: schema.EventKindJoined, Actor: sim.NewID(2, 2), Amount: uint16(team), Name: "next"}}})
		s.markers = []int{2}
		s.snapshot(wire.Snapshot{})
		if len(s.View(s.now).Markers) != want {
			t.Errorf("with team %d in the slot: %+v", team, s.View(s.now).Markers)
		}
	}
}

func TestAnEffectIsKeptWithItsVerdictBehindUnreadTracers(t *testing.T) {
	s := playing(t)
	s.Events()
	for range 2 * maxWaitingShots {
		s.events.add(Event{Kind: Shot})
	}
	s.effects.showShot(s.frame.Tick, Event{Kind: Shot})
	s.Leave()
	if events := s.Events()[maxWaitingShots:]; len(events) != 3 || events[0].Effect != 1 || events[1].Kind != Cancelled {
		t.Errorf("after the tracers: %+v", events)
	}
}

func TestATeammateWhoChangesSidesIsNoLongerMarked(t *testing.T) {
	for _, mover := range []int{0, 2} {
		s := playing(t)
		s.frame.Players = append(s.frame.Players, s.frame.Players[1])
		enlist := func(slot int, team sim.Team) {
			s.frame.Players[slot].Team = team
			s.say(&wire.Events{Events: []wire.Event{{Kind: schema.EventKindJoined, Actor: sim.NewID(slot, 1), Amount: uint16(team), Name: "someone"}}})
			s.snapshot(wire.Snapshot{})
			s.wait(50 * ms)
		}
		s.markers = []int{2}
		enlist(2, sim.TeamA)
		before := len(s.View(s.now).Markers)
		s.markers = nil
		enlist(mover, sim.TeamB)
		if before != 1 || len(s.View(s.now).Markers) != 0 {
			t.Errorf("%d markers, and after slot %d changed sides %+v", before, mover, s.View(s.now).Markers)
		}
	}
}

func TestASwitchOfModeRollsBackOnce(t *testing.T) {
	s := playing(t)
	for _, mode := range []Mode{Predicted, Interpolated} {
		s.frame.Players[0].Health-- // a misprediction, which by itself causes a rollback
		s.snapshot(wire.Snapshot{})
		before := s.Stats().Rollbacks
		if err := s.SetOthers(mode); err != nil || s.Stats().Rollbacks != before+1 || len(s.predictor.ids[1:]) != int(mode) {
			t.Errorf("to mode %d: %v, %d rollbacks with %d others", mode, err, s.Stats().Rollbacks-before, len(s.predictor.ids[1:]))
		}
	}
}

func TestOneWhoBoardsIsNotDrawnBeyondTheSeat(t *testing.T) {
	s := playing(t)
	jeep := sim.Entity{ID: sim.NewID(sim.FirstEntitySlot, 1), Kind: sim.Vehicle, Health: 9, Position: geom.V(0, 0, -3), Rotation: geom.YawQuat(0)}
	s.wait(50 * ms)
	s.frame.Entities = []sim.Entity{jeep}
	s.frame.Players[1].Vehicle = jeep.ID
	s.snapshot(wire.Snapshot{})
	s.wait(300 * ms)
	if got, seat := s.View(s.now).Others[0].Feet, s.World().SeatOf(&jeep, 0); !got.Sub(seat).Within(0.01) {
		t.Errorf("with no further snapshot they are drawn at %v, and the seat is at %v", got, seat)
	}
}

func TestOneWhoDiesAfterALeapIsNotDrawnBeyondIt(t *testing.T) {
	s := playing(t)
	s.wait(50 * ms)
	s.frame.Players[1].Feet.X = 5
	s.frame.Players[1].Health = 0
	s.snapshot(wire.Snapshot{})
	s.wait(300 * ms)
	if got := s.View(s.now).Others[0].Feet.X; got != 5 {
		t.Errorf("with no further snapshot they are drawn at %v", got)
	}
}

func TestTheViewKeepsUpWithABacklogOfSnapshots(t *testing.T) {
	s := playing(t)
	for range 20 {
		s.wait(5 * ms)
		s.snapshot(wire.Snapshot{})
		if lag := s.frame.Tick.Since(s.View(s.now).Tick); lag > 15 {
			t.Fatalf("the view is %d ticks behind the snapshot of tick %d", lag, s.frame.Tick)
		}
	}
}

func TestWhoHadASlotBeforeAnOutageIsNotDrawnForWhoHasItAfter(t *testing.T) {
	s := playing(t)
	s.frame.Tick += 2 * sim.TickRate
	s.wait(2 * time.Second)
	s.frame.Players[1].Generation++
	for range 4 {
		s.snapshot(wire.Snapshot{})
		s.snapshots.Snapshot(s.frame.Tick).Player(1).Fresh = false // as when the snapshot has no room for the player
		s.wait(50 * ms)
	}
	if others := s.View(s.now).Others; len(others) != 0 {
		t.Errorf("drew %+v", others)
	}
}

func TestOneWhoHasLeftIsNotDrawnWhileThereIsNoRoomForTheNext(t *testing.T) {
	for _, mode := range []Mode{Interpolated, Predicted} {
		for _, event := range []wire.Event{
			{Kind: schema.EventKindLeft, Actor: sim.NewID(1, 1)},
			{Kind: schema.EventKindJoined, Actor: sim.NewID(1, 2), Amount: uint16(sim.TeamA), Name: "next"},
		} {
			s := playing(t)
			s.setOthers(mode)
			s.say(&wire.Events{Events: []wire.Event{{Kind: schema.EventKindJoined, Actor: sim.NewID(1, 1), Amount: uint16(sim.TeamA), Name: "first"}}})
			drawn := func() int {
				for range 4 {
					s.snapshot(wire.Snapshot{})
					s.snapshots.Snapshot(s.frame.Tick).Player(1).Fresh = false
					s.wait(50 * ms)
					s.View(s.now)
				}
				return len(s.View(s.now).Others)
			}
			before := drawn()
			s.say(&wire.Events{Events: []wire.Event{event}})
			if before != 1 || drawn() != 0 {
				t.Errorf("mode %d drew %d, and after %+v went on", mode, before, event)
			}
		}
	}
}
