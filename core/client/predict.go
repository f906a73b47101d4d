package client

import (
	"time"

	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
)

const (
	// maxLead is how far prediction runs past the last snapshot. Beyond it the frame to check
	// against would have left the history.
	maxLead = sim.HistoryFrames - 2
	// inputRing holds the inputs of every frame in the history, and divides the range of a tick.
	inputRing = 128

	// cleanMargin is how early inputs aim to arrive: enough for the next packet to stand in for a
	// lost one. lossyMargin covers two lost in a row.
	cleanMargin = time.Second/sim.TickRate + 4*time.Millisecond
	lossyMargin = 2*time.Second/sim.TickRate + 4*time.Millisecond
	// The latest that Update has lately been is added, less one part in tardinessDecay of the time
	// since. Beyond maxTardiness it is a stall, which no margin should provide for.
	tardinessDecay = 2000
	maxTardiness   = 60 * time.Millisecond
	// undrawnReplay is how often predicted others are replayed while the game draws nothing.
	undrawnReplay = 100 * time.Millisecond
	// maxRepeats of an input are enough: a wider margin is for lateness, not for loss.
	maxRepeats = 3
	// lossMemory is how long after a lost snapshot the link counts as lossy.
	lossMemory = 10 * time.Second
)

// A predictor runs the local player ahead of the server, in frames that hold only what is near.
type predictor struct {
	id      sim.ID
	history sim.History
	// inputs is scratch space for a tick, and truth the last frame to predict from.
	inputs   []sim.Input
	truth    sim.Frame
	vicinity vicinity
	// inside is which of the map's triggers the game has been told that the player is in.
	inside  []bool
	sent    [inputRing]sentInput
	message wire.Inputs

	// clock says when each tick is run and its input sent.
	clock              clock
	lossyUntil         time.Duration
	tardiness, tardyAt time.Duration
	// confirmed is the newest snapshot, and held the newest input that the server had by then.
	confirmed, held sim.Tick
	// checked is the last snapshot that the prediction was compared with.
	checked sim.Tick
	// useful is how many ticks back an input could still reach the server in time.
	useful int

	// cast is the others in the frames, if they are predicted, and relayed their inputs, by slot.
	cast    []extra
	relayed [sim.MaxPlayers]script
	// stale means that a relayed input has changed the frames after soundUntil.
	stale      bool
	soundUntil sim.Tick
	// When the last replay was, and after how many views.
	replayedAt   time.Duration
	replayedView uint64
}

type sentInput struct {
	tick  sim.Tick
	input sim.Input
	// at is when the input left as the newest of a packet, if it did.
	at     time.Duration
	headed bool
}

// In a predicted frame the local player has slot 0, so that the frame is not mostly empty slots.
func (p *predictor) player(f *sim.Frame) *sim.Player { return &f.Players[0] }

// alias is the local player's id in a predicted frame.
func (p *predictor) alias() sim.ID { return sim.NewID(0, p.id.Generation()) }

func (p *predictor) nextTick() sim.Tick { return p.history.Newest().Tick + 1 }

// record returns what was sent for a tick, or nil.
func (p *predictor) record(tick sim.Tick) *sentInput {
	if r := &p.sent[tick%inputRing]; r.tick == tick {
		return r
	}
	return nil
}

func (p *predictor) margin(now time.Duration) time.Duration {
	if now < p.lossyUntil {
		return lossyMargin + p.lateness(now)
	}
	return cleanMargin + p.lateness(now)
}

func (p *predictor) lateness(now time.Duration) time.Duration {
	return max(p.tardiness-(now-p.tardyAt)/tardinessDecay, 0)
}

// TickDue reports whether Update would run a tick now. A bot uses it to think once for each.
func (s *Session) TickDue(now time.Duration) bool {
	p := &s.predictor
	return s.state == Playing && p.clock.at(p.nextTick()) <= now && p.nextTick().Since(p.confirmed) <= maxLead
}

func (s *Session) predict(now time.Duration) {
	p, ran := &s.predictor, 0
	s.correct(now)
	if late := now - p.clock.at(p.nextTick()); s.TickDue(now) && late > p.lateness(now) && late <= maxTardiness {
		p.tardiness = late
		p.tardyAt = now
	}
	// Once inputs come late they are all wasted, so there is nothing to gain by stretching.
	before := p.clock.origin
	jumped := p.clock.steer(now, p.margin(now), p.margin(now))
	run := func() {
		for ; s.TickDue(now); ran++ {
			s.runTick(now, s.controls.take(now, p.player(p.history.Newest())))
		}
	}
	if after := p.clock.origin; jumped { // the view eases from where the old clock had it
		p.clock.origin = before
		s.eased(now, func() {
			p.clock.origin = after
			run()
		})
	} else {
		run()
	}
	if ran > 0 {
		s.sendInputs(now, ran)
		s.announceTriggers()
	}
}

// runTick predicts a tick for the first time. Only this gives effects; a replay gives none.
func (s *Session) runTick(now time.Duration, in sim.Input) {
	p := &s.predictor
	tick := p.nextTick()
	in.Seed, in.ViewTime = sim.Seed(s.welcome.MatchSeed, p.id, tick), s.sight(now, tick, in.Buttons&sim.Fire != 0)
	p.sent[tick%inputRing] = sentInput{tick: tick, input: in}
	s.stats.PredictedTicks++
	for _, event := range s.advance(in) {
		if event.Actor == p.alias() {
			s.showOwn(tick, event)
		}
	}
}

func (s *Session) advance(in sim.Input) []sim.Event {
	p := &s.predictor
	next, current := p.history.Push()
	if s.config.Others == Interpolated {
		s.placeNeighbours(current, in)
	}
	p.inputs = append(p.inputs[:0], in)
	for i := range p.cast {
		p.inputs = append(p.inputs, p.inputOf(current, i+1))
	}
	return s.world.Advance(next, current, p.inputs, nil)
}

// sendInputs sends the inputs of the ticks just run, and repeats those before them that the
// server has not acknowledged and could still use.
func (s *Session) sendInputs(now time.Duration, fresh int) {
	p := &s.predictor
	newest := p.history.Newest().Tick
	count := min(newest.Since(p.held), fresh+p.useful, wire.MaxInputs)
	p.message = wire.Inputs{Tick: newest, Ack: p.confirmed, HasAck: true, Relay: s.config.Others == Predicted, Inputs: p.message.Inputs[:0]}
	for back := max(count, 1) - 1; back >= 0; back-- {
		if record := p.record(newest.Add(-back)); record != nil {
			p.message.Inputs = append(p.message.Inputs, record.input)
		} else {
			p.message.Inputs = p.message.Inputs[:0] // ticks skipped after a stall; the run must be unbroken
		}
	}
	record := p.record(newest)
	record.at = now
	record.headed = true
	s.send(&p.message)
}

// ID returns the local player's id, or zero before Playing.
func (s *Session) ID() sim.ID { return s.predictor.id }

// Predicted returns the local player at the newest predicted tick, with no smoothing.
func (s *Session) Predicted() (sim.Player, sim.Tick) {
	p := &s.predictor
	if p.id == 0 {
		return sim.Player{}, 0
	}
	return *p.player(p.history.Newest()), p.history.Newest().Tick
}
