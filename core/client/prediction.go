package client

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// maxLead is how many ticks the prediction runs past the newest snapshot. Beyond it, the frame to compare with the
	// next snapshot would have left the history.
	maxLead = sim.HistoryFrames - 2
	// viewTimeMargin is for how many ticks inputs go on carrying their whole ViewTime after one has needed it. After a
	// late input, the server's hook makes its query in a later tick than the client's did.
	viewTimeMargin = sim.TickRate
)

// A predictor runs the simulation ahead of the server, in frames that hold only what is near the local player.
// rollback.go has how it is corrected, and base_frame.go what is in its frames.
type predictor struct {
	world     *sim.World
	snapshots *snapshot.Decoder
	remote    remoteSimulation
	sent      *inputHistory
	events    *predictedEvents
	stats     *Stats

	history sim.History
	ids     frameIDs
	// confirmed is the tick of the newest snapshot, and checked that of the last one that the prediction was compared
	// with.
	confirmed, checked sim.Tick
	// relayed marks the frames that relayed inputs have shown to be mispredicted since the last correction.
	relayed misprediction
	// correctedAt is when the last correction was, and correctedView how many views had been built by then.
	correctedAt   time.Duration
	correctedView uint64
	// wholeViewTimes is how many more inputs carry their whole ViewTime.
	wholeViewTimes int
	scene          sceneCache

	// base and inputs are scratch space.
	base   sim.Frame
	inputs []sim.Input
}

func (p *predictor) start(local sim.ID, first *snapshot.Snapshot) {
	p.ids = frameIDs{local}
	sim.Internal.SetSceneSource(p.world, p.sceneAt)
	sim.Internal.SetVehicleSource(p.world, p.vehicleAt)
	p.confirmed = first.Tick
	p.checked = first.Tick
	p.history.Reset(p.baseFrame(first))
}

// vehicleAt is the world's sim.VehicleSource. The copy that the player's own vehicle comes in is never deferred.
func (p *predictor) vehicleAt(tick sim.Tick, id sim.ID) *sim.Entity {
	switch s := p.snapshots.Snapshot(tick); {
	case s == nil:
		return nil
	case s.Vehicle.ID == id:
		return &s.Vehicle
	default:
		return s.Entity(id)
	}
}

func (p *predictor) newest() *sim.Frame { return p.history.Newest() }

func (p *predictor) nextTick() sim.Tick { return p.newest().Tick + 1 }

// canAdvance reports whether the next tick is within maxLead.
func (p *predictor) canAdvance() bool { return p.nextTick().Since(p.confirmed) <= maxLead }

// step predicts the next tick. Its events are valid until the next step.
func (p *predictor) step(local sim.Input) []sim.Event {
	next, current := p.history.Push()
	p.inputs = p.remote.prepareTick(current, append(p.inputs[:0], local))
	p.scene.valid = false
	happened := p.world.Advance(next, current, p.inputs, nil)
	if sim.Internal.UsedViewTime(p.world, 0) {
		p.wholeViewTimes = viewTimeMargin
	}
	p.events.observe(current, next, happened)
	return happened
}

// takeWholeViewTime reports whether a game's hooks need more of a new input's ViewTime than its Age. Call it once,
// after the input's step. Any of the game's buttons counts too, as it may lead to a query that only the server makes.
func (p *predictor) takeWholeViewTime(in *sim.Input) bool {
	if in.Buttons&^sim.AllButtons != 0 {
		p.wholeViewTimes = viewTimeMargin
	}
	if p.wholeViewTimes == 0 {
		return false
	}
	p.wholeViewTimes--
	return true
}

// predictedFrames are the last two frames of the prediction, and the fraction by which to interpolate between them.
type predictedFrames struct {
	previous, newest *sim.Frame
	blend            sim.ViewTime
	ids              frameIDs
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
	return predictedFrames{previous, newest, blend, p.ids, p.checked}
}

// player returns the two states between which to draw the player at an index. Two lives are never blended.
func (f *predictedFrames) player(index int) (from, to *sim.Player) {
	from, to = &f.previous.Players[index], &f.newest.Players[index]
	if from.Life != to.Life {
		return to, to
	}
	return from, to
}

// feet returns where the player at an index of the frames is at their moment.
func (f *predictedFrames) feet(index int) geom.Vec3 {
	from, to := f.player(index)
	return from.Feet.Lerp(to.Feet, f.blend.Share())
}

// blendWords takes words of the newest frame back to the moment, given those of the previous one.
func (f *predictedFrames) blendWords(layout *decl.Layout, words, previous []uint32) {
	layout.Blend(words, previous, 1-f.blend.Share())
}

// localPlayer returns the local player of a predicted frame.
func localPlayer(f *sim.Frame) *sim.Player { return &f.Players[0] }

// frameIDs has the ids of the predicted players, in the order in which the frames hold them: the local player, and then
// any remote ones.
type frameIDs []sim.ID

// local returns zero before the prediction has started.
func (ids frameIDs) local() sim.ID {
	if len(ids) == 0 {
		return 0
	}
	return ids[0]
}

// indexOf returns where the remote player with a slot on the server is in the predicted frames, or zero.
func (ids frameIDs) indexOf(slot int) int {
	return max(slices.IndexFunc(ids, func(id sim.ID) bool { return id.Slot() == slot }), 0)
}
