//go:build cgo

package session_test

import (
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
)

// errors returns, sorted, how far each player that another draws is from the truth of that moment.
func (m *match) errors(watcher *player, d time.Duration) (errorsM []float32, aheadTicks int) {
	var views []client.View
	m.onTick = func(f *sim.Frame) {
		view := *watcher.View(m.now)
		view.Others = slices.Clone(view.Others)
		aheadTicks = view.Tick.Since(f.Tick)
		for views = append(views, view); len(views) > 0 && views[0].Tick.Since(f.Tick) < 0; views = views[1:] {
			for _, o := range views[0].Others {
				if truth, ok := m.truthOf(&views[0], o.ID.Slot()); ok && o.Alive {
					errorsM = append(errorsM, truth.Feet.Sub(o.Feet).Length())
				}
			}
		}
	}
	m.run(d)
	m.onTick = nil
	slices.Sort(errorsM)
	return errorsM, aheadTicks
}

func TestPredictedOthersAreDrawnInThePresentAndBetterForTheRelay(t *testing.T) {
	var mean [2]float32
	for i, relayed := range []bool{true, false} {
		m := newMatch(t, setup{level: courtyard(t), rules: harmless})
		m.outbound = func(_ transport.Peer, message wire.Message) bool {
			_, relay := message.(*wire.Relay)
			return relayed || !relay
		}
		m.joinBots(24, typical)
		watcher := m.players[0]
		check(t, watcher.SetOthers(client.Predicted))
		m.run(time.Second)
		errors, ahead := m.errors(watcher, 12*time.Second)
		for _, e := range errors {
			mean[i] += e / float32(len(errors))
		}
		t.Logf("relayed %v: mean %.3f, median %.3f, 95%% %.3f m", relayed, mean[i], errors[len(errors)/2], errors[len(errors)*95/100])
		if ahead < 2 || len(errors) < 5000 || relayed && errors[len(errors)/2] > 0.05 {
			t.Errorf("%d ticks ahead, in %d samples", ahead, len(errors))
		}
		check(t, watcher.SetOthers(client.Interpolated))
		m.run(500 * ms)
		errors, ahead = m.errors(watcher, time.Second)
		if ahead > -6 || errors[len(errors)/2] > 0.02 {
			t.Errorf("interpolated again: %d ticks ahead, off by %v m", ahead, errors[len(errors)/2])
		}
	}
	if mean[0] > 0.8*mean[1] {
		t.Errorf("the relay takes the mean error from %v to %v m", mean[1], mean[0])
	}
}

func TestPredictedModeStaysWithinTheLimitInAFullCourtyard(t *testing.T) {
	m := newMatch(t, setup{level: courtyard(t)})
	m.joinBots(sim.DefaultPlayers, typical)
	for _, p := range m.players[:3] {
		check(t, p.SetOthers(client.Predicted))
	}
	_, worst, _ := m.measure(5*time.Second, m.players[:3]...)
	if s := m.players[0].Stats(); worst > 190 || s.RelayedInputs < 5000 || s.Malformed != 0 || m.players[3].Stats().RelayedInputs != 0 {
		t.Errorf("%v kbps, with %+v", worst, s)
	}
}

// One frame of a client that predicts 40 others at 80 ms: its rollback, its new tick and its view.
func BenchmarkPredictedFrameWith40Others(b *testing.B) {
	m := newMatch(b, setup{level: courtyard(b), rules: plain})
	m.joinBots(41, typical)
	p := m.players[0]
	check(b, p.SetOthers(client.Predicted))
	m.run(5 * time.Second)
	p.frozen = true
	var frames []time.Duration
	before := p.Stats().Rollbacks
	for b.Loop() {
		var took time.Duration
		for end := m.now + 16*ms; m.now < end; {
			m.step()
			began := time.Now()
			if p.TickDue(m.now) {
				p.drive(m.now)
			}
			p.conn.Step(m.now)
			took += time.Since(began)
		}
		frames = append(frames, took)
		if len(p.View(m.now).Others) != 40 {
			b.Fatal("not all are relevant")
		}
		p.Events()
	}
	slices.Sort(frames)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(frames[len(frames)/2].Seconds()*1000, "ms/frame")
	b.ReportMetric(frames[len(frames)*99/100].Seconds()*1000, "p99-ms/frame")
	b.ReportMetric(float64(p.Stats().Rollbacks-before)/float64(len(frames)), "rollbacks/frame")
}

func TestPlayersWhoPushEachOtherGetNoCorrections(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 4)})
	a, b := m.join(delayed), m.join(delayed)
	m.run(time.Second)
	a.hold(client.Controls{Forward: 0.3, Right: 0.01})
	b.hold(client.Controls{Forward: 0.3, Yaw: geom.HalfTurn})
	m.run(4 * time.Second)
	if x := m.frame().Player(b.ID()).Feet.X; x > -0.1 {
		t.Errorf("no one was pushed aside: %v", x)
	}
	m.requireNoCorrections(a)
	m.requireNoCorrections(b)
}

func TestOthersRunOnBrieflyWhenSnapshotsStopAndCanStillBeHit(t *testing.T) {
	m := newMatch(t, setup{level: field(t, 20), rules: func(r *rules.Rules) {
		steady(r)
		harmless(r)
	}})
	watcher, runner := m.join(delayed), m.join(delayed)
	runner.hold(client.Controls{Right: 1})
	watcher.hold(client.Controls{})
	m.run(2 * time.Second)
	var last sim.Tick
	m.outbound = func(to transport.Peer, message wire.Message) bool {
		_, snapshot := message.(*wire.Snapshot)
		return !snapshot || to != m.peers[0]
	}
	m.run(60 * ms)
	_, last = watcher.Confirmed()
	m.until("the view is well past the last snapshot", time.Second, func() bool { return watcher.View(m.now).Tick.Since(last) >= 4 })
	view := watcher.View(m.now)
	if truth, _ := m.truthOf(view, runner.ID().Slot()); truth.Feet.Sub(view.Others[0].Feet).Length() > 0.03 {
		t.Errorf("drawn at %v, and truly at %v", view.Others[0].Feet, truth.Feet)
	}
	m.run(100 * ms)
	view = watcher.View(m.now)
	if view.Tick.Since(last) != sim.MaxExtrapolation {
		t.Errorf("ran on for %d ticks", view.Tick.Since(last))
	}
	yaw, pitch := geom.Aim(view.Others[0].Feet.Raised(1.1).Sub(view.Eye))
	m.tap(watcher, sim.Fire, client.Controls{Yaw: yaw, Pitch: pitch})
	m.outbound = nil
	m.run(time.Second)
	if watcher.Stats().HitsConfirmed != 1 {
		t.Errorf("%+v", watcher.Stats())
	}
}

func TestAPassengerHitsWhatTheySeeWhileTheDriverSwerves(t *testing.T) {
	m := newMatch(t, setup{level: furnished(t, 60, jeep), rules: func(r *rules.Rules) {
		steady(r)
		harmless(r)
	}})
	driver := m.join(typical)
	m.join(typical)
	passenger := m.join(typical)
	m.run(2 * time.Second)
	for _, p := range []*player{driver, passenger} {
		m.server.Order(sim.Command{Kind: sim.Teleport, Player: p.ID(), Feet: m.frame().Entities[0].Position.Raised(0.6)})
		m.run(time.Second)
		m.tap(p, sim.Use, client.Controls{})
	}
	driver.drive = func(now time.Duration) {
		driver.SetControls(now, client.Controls{Forward: float32(now/(900*ms)%2)*2 - 1, Right: float32(now/(400*ms)%3) - 1})
	}
	passenger.drive = func(now time.Duration) {
		view := passenger.View(now)
		if at := slices.IndexFunc(view.Others, func(o client.Other) bool { return o.Team == sim.TeamB }); at >= 0 {
			yaw, pitch := geom.Aim(view.Others[at].Feet.Add(geom.V(0.2, 1.1, 0)).Sub(view.Eye))
			passenger.SetControls(now, client.Controls{Yaw: yaw, Pitch: pitch, Buttons: sim.Fire})
		}
	}
	m.run(12 * time.Second)
	if s := passenger.Stats(); m.frame().Player(passenger.ID()).Seat != 1 || s.HitsSeen < 50 || s.HitsConfirmed != s.HitsSeen || s.Corrections < 20 {
		t.Errorf("%+v", s)
	}
	// The only visible corrections allowed are being put beside the jeep, and boarding it.
	if s := passenger.Stats(); s.Corrections-s.CorrectionsAsPassenger-s.CorrectionsAtDeathOrSpawn > 2 || driver.Stats().CorrectionsAsPassenger != 0 {
		t.Errorf("the passenger has %+v, and the driver %+v", s, driver.Stats())
	}
}
