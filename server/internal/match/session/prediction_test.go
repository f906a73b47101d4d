//go:build cgo

package session_test

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/core/transport/netsim"
)

// fidget uses every control, and changes them at random.
func (p *player) fidget(seed uint64) {
	random := geom.Random(seed)
	var c client.Controls
	p.drive = func(now time.Duration) {
		if random.Below(20) == 0 {
			c.Right = random.Between(-1, 1)
			c.Forward = random.Between(-0.5, 1)
			c.Buttons = sim.Buttons(random.Uint64())
			c.Slot = max(random.Below(8)-5, 0)
		}
		c.Yaw, c.Pitch = c.Yaw+geom.Angle(random.Below(600)-280), random.Angle()
		p.View(now)
		p.SetControls(now, c)
	}
}

func TestAnUntouchedPlayerGetsNoCorrections(t *testing.T) {
	for _, link := range []netsim.Conditions{{}, {Latency: 20 * ms}, delayed, {Latency: 80 * ms, Jitter: 10 * ms}, {Latency: 250 * ms, Jitter: 20 * ms}} {
		t.Run(fmt.Sprint(link.Latency, "±", link.Jitter), func(t *testing.T) {
			m := newMatch(t, setup{level: courtyard(t), rules: harmless})
			p := m.connect(link)
			p.fidget(1)
			m.run(time.Minute)
			stats := p.Stats()
			if stats.Corrections != 0 || m.server.Counters().MissingInputs != 0 || stats.PredictedTicks < 55*sim.TickRate || stats.Shots < 30 {
				t.Errorf("client: %+v\nserver: %+v", stats, m.server.Counters())
			}
			if off := stats.RoundTrip - link.Latency; off < -link.Jitter || off > link.Jitter+5*stepSize {
				t.Errorf("measured an RTT of %v", stats.RoundTrip)
			}
			m.settle(p)
		})
	}
}

func TestPlayGoesOnAsTicksWrap(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t), rules: harmless, firstTick: math.MaxUint32 - 200})
	p := m.join(delayed)
	p.fidget(2)
	m.run(10 * time.Second)
	if stats := p.Stats(); m.frame().Tick > 1000 || stats.Corrections != 0 || stats.FullFrames > 4 {
		t.Errorf("at tick %d: %+v", m.frame().Tick, stats)
	}
	m.settle(p)
}

func TestAFreezeOfEitherSideHealsWithinASecond(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	p := m.join(delayed)
	p.hold(client.Controls{Forward: 1})
	last := m.frame().Player(p.ID()).Feet
	m.onTick = func(f *sim.Frame) {
		feet := f.Player(p.ID()).Feet
		if speed := feet.Sub(last).Length() * sim.TickRate; speed > m.world.Rules().Movement.WalkSpeedMps*1.001 {
			t.Fatalf("a burst of %v m/s", speed)
		}
		last = feet
	}
	for _, frozen := range []*bool{&p.frozen, &m.frozen} {
		m.run(2 * time.Second)
		*frozen = true
		m.run(3 * time.Second)
		*frozen = false
		m.run(time.Second)
		before := p.Stats()
		missing := m.server.Counters().MissingInputs
		m.run(3 * time.Second)
		_, predicted := p.Predicted()
		if lead := predicted.Since(m.frame().Tick); p.Stats().Corrections != before.Corrections || m.server.Counters().MissingInputs != missing || lead < 1 || lead > 8 {
			t.Fatalf("server frozen %v: %d ticks ahead; from %+v to %+v", frozen == &m.frozen, lead, before, p.Stats())
		}
	}
	m.settle(p)
}

func TestAClientThatStallsAtJoinOrSleepsStillPlays(t *testing.T) {
	for _, latency := range []time.Duration{0, 20 * ms, 80 * ms} {
		for _, stall := range []time.Duration{150 * ms, 300 * ms, 2 * time.Second} {
			m := newMatch(t, setup{level: field(t, 10)})
			p := m.connect(netsim.Conditions{Latency: latency})
			p.hold(client.Controls{Forward: 1})
			m.until("the map is loaded", 5*time.Second, func() bool { return p.State() == client.Joining })
			m.run(latency/2 + stepSize)
			for _, slept := range []time.Duration{0, stall} {
				p.frozen = true
				m.run(stall)
				p.frozen = false
				p.slept = slept
				m.run(time.Second)
				from := m.frame().Player(p.ID()).Feet
				m.run(2 * time.Second)
				if m.frame().Player(p.ID()).Feet.Sub(from).Length() < 8.9 {
					t.Errorf("at %v, after %v with %v asleep, the player is stuck", latency, stall, slept)
				}
			}
		}
	}
}

func TestADelaySpikeDoesNotJoltTheView(t *testing.T) {
	for _, spike := range []time.Duration{200 * ms, 400 * ms, 800 * ms} {
		m := newMatch(t, setup{level: field(t, 10)})
		p := m.join(delayed)
		p.hold(client.Controls{Forward: 1})
		m.run(3 * time.Second)
		p.link.SetConditions(netsim.Conditions{Latency: spike})
		m.run(100 * ms)
		p.link.SetConditions(delayed)
		for range 2500 {
			last := p.View(m.now).Local.Feet
			m.step()
			if p.View(m.now).Local.Feet.Sub(last).Length() > 0.05 {
				t.Fatalf("a spike to %v moved the view from %v to %v", spike, last, p.View(m.now).Local.Feet)
			}
		}
	}
}

func TestSkewedClocksAndANewRouteSettle(t *testing.T) {
	for _, skew := range []float64{0.01, -0.01} {
		m := newMatch(t, setup{level: field(t, 10), rules: harmless})
		p := m.connect(netsim.Conditions{Latency: 30 * ms})
		p.skew = skew
		p.fidget(3)
		m.run(10 * time.Minute)
		if p.Stats().Corrections != 0 {
			t.Errorf("skew %v: %d corrections", skew, p.Stats().Corrections)
		}
		for _, latency := range []time.Duration{200 * ms, 30 * ms} {
			p.link.SetConditions(netsim.Conditions{Latency: latency})
			m.run(3 * time.Second)
			before := p.Stats().Corrections
			m.run(20 * time.Second)
			_, predicted := p.Predicted()
			buffered := sim.Duration(int64(predicted.Since(m.frame().Tick))) - latency/2
			if p.Stats().Corrections != before || buffered < 0 || buffered > 55*ms {
				t.Errorf("skew %v at %v: %d more corrections, %v buffered", skew, latency, p.Stats().Corrections-before, buffered)
			}
		}
	}
}

func TestAShotCountsOnceWhateverHappensToItsPackets(t *testing.T) {
	// Each case is given the packets that hold the shot, one by one, and returns those to deliver now.
	fates := map[string]func(n int, packet transport.Event, kept []transport.Event) []transport.Event{
		"lost": func(n int, packet transport.Event, _ []transport.Event) []transport.Event {
			return slices.Repeat([]transport.Event{packet}, min(n, 1))
		},
		"duplicated": func(_ int, packet transport.Event, kept []transport.Event) []transport.Event {
			return append([]transport.Event{packet, packet}, kept...)
		},
		"reordered": func(n int, packet transport.Event, kept []transport.Event) []transport.Event {
			if n == 0 {
				return nil
			}
			return []transport.Event{packet, kept[0]}
		},
	}
	for name, fate := range fates {
		t.Run(name, func(t *testing.T) {
			m := newMatch(t, setup{level: field(t, 10), rules: func(r *rules.Rules) {
				steady(r)
				r.Body.HeadFactor = 1
			}})
			shooter, target := m.join(delayed), m.join(delayed)
			target.hold(client.Controls{})
			shooter.hold(client.Controls{})
			m.run(2 * time.Second)

			var kept []transport.Event
			blackout := false
			m.inbound = func(event transport.Event, message wire.Message) bool {
				inputs, ok := message.(*wire.Inputs)
				if !ok || !slices.ContainsFunc(inputs.Inputs, func(in sim.Input) bool { return in.Buttons&sim.Fire != 0 }) {
					return !blackout
				}
				event.Data = slices.Clone(event.Data)
				for _, packet := range fate(len(kept), event, kept) {
					m.server.Handle(m.now, packet)
				}
				kept = append(kept, event)
				return false
			}
			// A step that the server never hears of is corrected just after the shot is predicted, so
			// the shot's tick is rolled back.
			m.run(40 * ms)
			blackout = true
			shooter.hold(client.Controls{Forward: 1})
			m.run(100 * ms)
			blackout = false
			shooter.SetControls(m.now, client.Controls{Buttons: sim.Fire})
			shooter.hold(client.Controls{})
			m.until("the shot is predicted", time.Second, func() bool { return shooter.count(client.Shot) > 0 })
			_, shotTick := shooter.Predicted()
			corrections := shooter.Stats().Corrections
			m.until("a correction comes", time.Second, func() bool { return shooter.Stats().Corrections > corrections })
			if _, confirmed := shooter.Confirmed(); confirmed.Since(shotTick) >= 0 {
				t.Fatal("the correction did not roll the shot back")
			}
			m.run(time.Second)
			for _, packet := range kept { // deliver the packets once more, long after
				m.server.Handle(m.now, packet)
			}
			m.settle(shooter)

			r := m.world.Rules()
			predicted, _ := shooter.Predicted()
			onServer := m.frame().Player(shooter.ID())
			victim := m.frame().Player(target.ID())
			got := []int{
				int(onServer.Shots), shooter.count(client.Shot), shooter.count(client.Hit), target.count(client.Hit),
				r.Weapons[0].Magazine - int(onServer.Rounds[0]), r.Weapons[0].Magazine - int(predicted.Rounds[0]),
				(r.Body.Health - int(victim.Health)) / r.Weapons[0].Damage,
			}
			if len(kept) < 2 || !slices.Equal(got, slices.Repeat([]int{1}, len(got))) {
				t.Errorf("the shot was in %d packets, and counted %v times", len(kept), got)
			}
		})
	}
}

func TestACorrectionIsEasedAndASpawnSnaps(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10), rules: steady})
	p := m.join(delayed)
	m.run(time.Second)
	m.inbound = func(transport.Event, wire.Message) bool { return false }
	p.hold(client.Controls{Right: 1})
	last := p.View(m.now).Local.Feet
	for step := range 500 {
		if step == 100 {
			m.inbound = nil
		}
		m.step()
		feet := p.View(m.now).Local.Feet
		if moved := feet.Sub(last).Length(); moved > 0.03 {
			t.Fatalf("the view jumped by %v m in %v", moved, stepSize)
		}
		last = feet
	}
	if p.Stats().Corrections == 0 {
		t.Fatal("nothing was corrected")
	}

	enemy := m.join(delayed)
	m.settle(p)
	yaw, _ := geom.Aim(m.frame().Player(p.ID()).Feet.Sub(m.frame().Player(enemy.ID()).Feet))
	enemy.hold(client.Controls{Yaw: yaw, Pitch: geom.Degrees(-3), Buttons: sim.Fire})
	m.until("the player dies", 2*time.Second, func() bool { return p.count(client.Killed) == 1 })
	enemy.hold(client.Controls{})
	m.run(100 * ms)
	if wait := p.View(m.now).RespawnIn; wait < 2500*ms || wait > 3*time.Second {
		t.Errorf("a dead player is told to wait %v", wait)
	}
	m.until("the player respawns", 4*time.Second, func() bool { return p.count(client.Spawned) == 2 })
	if local := p.View(m.now).Local; local.Feet.Length() > 0.01 || int(local.Health) != m.world.Rules().Body.Health {
		t.Errorf("after the spawn the view has %+v", local)
	}
}

func TestUntimelyAndHurriedInputsGainNothing(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 10)})
	raw := m.joinRaw()
	run := slices.Repeat([]sim.Input{{Forward: sim.MaxAxis}}, wire.MaxInputs)
	for _, offset := range []int{10_000, -10_000} {
		raw.say(&wire.Inputs{Tick: m.frame().Tick.Add(offset), Inputs: run})
	}
	if feet := m.frame().Players[0].Feet; feet.Length() != 0 || m.server.Counters().UntimelyInputs != 2 {
		t.Fatalf("the player is at %v; %+v", feet, m.server.Counters())
	}
	first := m.frame().Tick
	for i := range 120 { // ticks at twice the rate
		raw.encoder.Send(raw.host, transport.ServerPeer, &wire.Inputs{Tick: first.Add(2 + i), Inputs: run})
		raw.run(8 * ms)
	}
	limit := float32(m.frame().Tick.Since(first)) * m.world.Rules().Movement.WalkSpeedMps / sim.TickRate
	if went := m.frame().Players[0].Feet.Length(); went > limit || went < 0.8*limit {
		t.Errorf("the player went %v m, where an honest one goes up to %v", went, limit)
	}
}

func TestImpossibleInputsAreClampedAndCounted(t *testing.T) {
	for name, forge := range map[string]func(m *wire.Inputs, in *sim.Input){
		"honest":      func(*wire.Inputs, *sim.Input) {},
		"axis":        func(_ *wire.Inputs, in *sim.Input) { in.Right = -128 },
		"pitch":       func(_ *wire.Inputs, in *sim.Input) { in.Pitch = geom.HalfTurn },
		"an old view": func(_ *wire.Inputs, in *sim.Input) { in.ViewTime.Age = sim.MaxRewind },
		"an old view, with no ack": func(m *wire.Inputs, in *sim.Input) {
			in.ViewTime.Age = sim.MaxRewind
			m.HasAck = m.Tick%4 == 0
		},
		"an old view, with an ack to match": func(m *wire.Inputs, in *sim.Input) {
			in.ViewTime.Age = sim.MaxRewind
			if m.Tick%4 != 0 {
				m.Ack -= 30
			}
		},
	} {
		m := newMatch(t, setup{level: field(t, 20)})
		p := m.join(netsim.Conditions{Latency: 20 * ms}) // a fast link: on a slow one, an outage could explain the oldest view time
		p.fidget(1)
		m.run(2 * time.Second) // until the input margin has settled
		var encoder wire.Encoder
		m.inbound = func(event transport.Event, message wire.Message) bool {
			inputs, ok := message.(*wire.Inputs)
			if ok {
				forge(inputs, &inputs.Inputs[len(inputs.Inputs)-1])
				_, event.Data = encoder.Encode(inputs)
				m.server.Handle(m.now, event)
			}
			return !ok
		}
		m.run(2 * time.Second)
		if count := m.server.Counters().ImpossibleInputs; name == "honest" && count != 0 || name != "honest" && count < 100 {
			t.Errorf("%s: counted %d", name, count)
		}
	}
}

func TestTheMarginCoversAnUnevenUpdateAndNoMore(t *testing.T) {
	var early [2]time.Duration
	for i, pause := range []time.Duration{0, 40 * ms} {
		m := newMatch(t, setup{level: field(t, 20)})
		p := m.join(delayed)
		p.fidget(1)
		m.outbound = func(_ transport.Peer, message wire.Message) bool {
			if s, ok := message.(*wire.Snapshot); ok {
				early[i] = s.Tightest.Early
			}
			return true
		}
		var before uint64
		for pass := range 30 {
			if pass == 10 {
				before = m.server.Counters().MissingInputs
			}
			p.frozen = true
			m.run(pause)
			p.frozen = false
			m.run(610 * ms)
		}
		if missing := m.server.Counters().MissingInputs - before; missing != 0 {
			t.Errorf("with pauses of %v, %d inputs were late", pause, missing)
		}
	}
	if early[0] > 28*ms || early[1] > 100*ms {
		t.Errorf("inputs come %v early", early)
	}
}
