package client

import (
	"cmp"
	"slices"
	"time"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file corrects the prediction. A rollback returns to an earlier frame, and simulates the ticks since then again
// with the inputs that were sent for them.

// A misprediction says that the predicted frames after lastGood used a wrong input. The zero value is none.
type misprediction struct {
	found    bool
	lastGood sim.Tick
}

// add records that the frames after a tick are wrong.
func (m *misprediction) add(lastGood sim.Tick) {
	if !m.found || lastGood.Since(m.lastGood) < 0 {
		*m = misprediction{true, lastGood}
	}
}

// receiveRelay takes the inputs of remote players. A later correction rolls back the ticks that they change.
func (p *predictor) receiveRelay(m *wire.Relay) {
	for _, input := range m.Inputs {
		if input.Tick.Since(p.checked) < 0 || p.confirmed.Since(input.Tick) < -maxLead {
			continue
		}
		// before is the frame that the input applies to, if that tick has been predicted already.
		before := p.history.At(p.checked.Add(max(input.Tick.Since(p.checked)-1, 0)))
		if before == p.newest() {
			before = nil
		}
		used, changed := p.remote.receiveInput(input, before, p.ids)
		if used {
			p.stats.RelayedInputs++
		}
		if changed {
			p.relayed.add(before.Tick)
		}
	}
}

func (p *predictor) hasNewSnapshot() bool { return p.checked != p.confirmed }

// beginCorrection reports whether to call reconcile or rollBackRelayed now. views is how many have been built so far:
// where rollbacks are costly, one for each view is enough.
func (p *predictor) beginCorrection(now time.Duration, views uint64) bool {
	if !p.hasNewSnapshot() && !p.relayed.found {
		return false
	}
	if p.correctedView == views && now-p.correctedAt < p.remote.undrawnRollbackInterval() {
		return false
	}
	p.correctedAt = now
	p.correctedView = views
	return true
}

// reconcile compares a snapshot with the frame that was predicted for its tick, and rolls back on any difference. It
// reports whether there was such a frame.
func (p *predictor) reconcile(truth *snapshot.Snapshot) (wasPredicted bool) {
	predicted := p.history.At(truth.Tick)
	guess := localPlayer(cmp.Or(predicted, p.newest()))
	differ, mispredicted := snapshot.Compare(guess, &truth.Local)
	if mispredicted {
		p.stats.countCorrection(guess, &truth.Local)
	}
	// Just after a change of Mode, the frames may still hold remote players that must go.
	hasRemote := p.remote.alwaysRollsBack() || len(p.ids) > 1
	p.checked = truth.Tick
	base := p.baseFrame(truth)
	if predicted == nil || differ || hasRemote || predicted.Words != base.Words || !p.sameEntities(predicted, base, truth.Vehicle.ID) {
		p.rollBackTo(base)
	}
	return predicted != nil
}

// rollBackTo replaces the frame of a tick with the server's, and predicts the later ones again.
func (p *predictor) rollBackTo(base *sim.Frame) {
	p.relayed = misprediction{}
	newest := p.newest().Tick
	rewound := p.history.Rewind(base.Tick)
	if rewound == nil {
		p.history.Reset(base)
		p.events.beginRollback(base.Tick, base.Tick)
		p.events.endRollback()
		return
	}
	rewound.CopyFrom(base)
	p.resimulate(newest)
}

// rollBackRelayed predicts again the ticks that relayed inputs have changed.
func (p *predictor) rollBackRelayed() {
	newest := p.newest().Tick
	if p.history.Rewind(p.relayed.lastGood) != nil {
		p.resimulate(newest)
	}
	p.relayed = misprediction{}
}

func (p *predictor) resimulate(until sim.Tick) {
	p.stats.Rollbacks++
	p.events.beginRollback(p.checked, p.newest().Tick)
	for tick := p.nextTick(); tick.Since(until) <= 0; tick++ {
		p.step(p.sent.at(tick))
	}
	p.events.endRollback()
}

// sameEntities reports whether a prediction had the entities right. vehicle is the one that the local player is in or
// on.
func (p *predictor) sameEntities(predicted, truth *sim.Frame, vehicle sim.ID) bool {
	return slices.EqualFunc(predicted.Entities, truth.Entities, func(a, b sim.Entity) bool {
		switch motion := p.world.Kind(a.Kind).Motion; {
		case motion == decl.OnPath: // clients are not told who switched a mover
			a.Owner = b.Owner
		case motion == decl.Wheeled && a.ID != vehicle: // nor how long another vehicle has stood still
			a.Timer = b.Timer
		}
		return a == b
	})
}
