package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
)

// maxLead is how many ticks the prediction runs past the newest snapshot. Beyond it, the frame to compare with the
// next snapshot would have left the history.
const maxLead = sim.HistoryFrames - 2

// A predictor runs the simulation ahead of the server, in frames that hold only what is near the local player.
// rollback.go has how it is corrected, and base_frame.go what is in its frames.
type predictor struct {
	world  *sim.World
	remote remoteSimulation
	sent   *inputHistory
	stats  *Stats

	history sim.History
	ids     frameIDs
	// confirmed is the tick of the newest snapshot, and checked that of the last one that the prediction was compared with.
	confirmed, checked sim.Tick
	// relayed marks the frames that relayed inputs have shown to be mispredicted since the last correction.
	relayed misprediction
	// correctedAt is when the last correction was, and correctedView how many views had been built by then.
	correctedAt   time.Duration
	correctedView uint64

	// base and inputs are scratch space.
	base   sim.Frame
	inputs []sim.Input
}

func (p *predictor) start(local sim.ID, first *snapshot.Snapshot) {
	p.ids.local = local
	p.confirmed = first.Tick
	p.checked = first.Tick
	p.history.Reset(p.baseFrame(first))
}

func (p *predictor) newest() *sim.Frame { return p.history.Newest() }

func (p *predictor) nextTick() sim.Tick { return p.newest().Tick + 1 }

// canAdvance reports whether the next tick is within maxLead.
func (p *predictor) canAdvance() bool { return p.nextTick().Since(p.confirmed) <= maxLead }

// step predicts the next tick. Its events name players by their aliases, and are valid until the next step.
func (p *predictor) step(local sim.Input) []sim.Event {
	next, current := p.history.Push()
	p.inputs = p.remote.prepareTick(current, append(p.inputs[:0], local))
	return p.world.Advance(next, current, p.inputs, nil)
}

// predictedFrames are the last two frames of the prediction, and the fraction by which to interpolate between them.
type predictedFrames struct {
	previous, newest *sim.Frame
	blend            sim.ViewTime
	ids              *frameIDs
	// base is the tick of the snapshot that they were predicted from.
	base sim.Tick
}

// framesAt returns the prediction at a moment, by the clock that says when its ticks are run.
func (p *predictor) framesAt(clock *tickClock, now time.Duration) predictedFrames {
	newest := p.newest()
	previous := p.history.At(newest.Tick - 1)
	if previous == nil || newest.Tick == p.checked {
		previous = newest
	}
	blend := sim.ViewTime{Span: 1, Blend: uint16(geom.Clamp(clock.ticksSince(newest.Tick, now), 0, 1) * sim.FullBlend)}
	return predictedFrames{previous, newest, blend, &p.ids, p.checked}
}

// feet returns where the player at an index of the frames is at their moment.
func (f *predictedFrames) feet(index int) geom.Vec3 {
	return f.previous.Players[index].Feet.Lerp(f.newest.Players[index].Feet, f.blend.Share())
}

// localPlayer returns the local player of a predicted frame.
func localPlayer(f *sim.Frame) *sim.Player { return &f.Players[0] }

// frameIDs translates the ids of players. A predicted frame has no empty slots: the local player is in slot 0, and any
// predicted remote players follow. So each has an alias there, which is an id with that slot.
type frameIDs struct {
	local sim.ID
	// remote has the server's ids of the players in slots 1 and up.
	remote []sim.ID
}

func (ids *frameIDs) localAlias() sim.ID { return sim.NewID(0, ids.local.Generation()) }

// alias returns a player's id in the predicted frames, or zero if they are not predicted.
func (ids *frameIDs) alias(id sim.ID) sim.ID {
	if id == ids.local {
		return ids.localAlias()
	}
	if index := ids.indexOf(id.Slot()); index > 0 {
		return sim.NewID(index, id.Generation())
	}
	return 0
}

// realID undoes alias.
func (ids *frameIDs) realID(alias sim.ID) sim.ID {
	switch index := alias.Slot(); {
	case alias == ids.localAlias():
		return ids.local
	case index >= 1 && index <= len(ids.remote):
		return ids.remote[index-1]
	default:
		return 0
	}
}

// indexOf returns where the remote player with a real slot is in the predicted frames, or zero.
func (ids *frameIDs) indexOf(slot int) int {
	for i, id := range ids.remote {
		if id.Slot() == slot {
			return i + 1
		}
	}
	return 0
}
