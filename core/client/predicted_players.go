package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// predictedPlayers is the remotePlayers of the mode Predicted. They are simulated with the local player, from the
// inputs that the server relays, and drawn in the present.
type predictedPlayers struct {
	world     *sim.World
	snapshots *snapshot.Decoder
	roster    *roster

	// players are those in the predicted frames, from index 1 on. They were taken from the snapshot of tick base.
	players []remotePlayer
	base    sim.Tick
	// queues is indexed by the player's slot on the server, not by their index in the predicted frames.
	queues [sim.MaxPlayers]inputQueue
}

// A remotePlayer is another player in the predicted frames.
type remotePlayer struct {
	id sim.ID
	// reported is their last state from the server. It has what is not predicted, such as shots and reloading.
	reported sim.Player
	// guess is the input to use until a real one has been relayed.
	guess sim.Input
}

func (*predictedPlayers) wantsRelay() bool { return true }

func (*predictedPlayers) predictsAllMotion() bool { return true }

func (*predictedPlayers) alwaysRollsBack() bool { return true }

// undrawnRollbackInterval is long, as relayed inputs call for a rollback of everyone on most ticks.
func (*predictedPlayers) undrawnRollbackInterval() time.Duration { return 100 * time.Millisecond }

func (r *predictedPlayers) addPlayers(base *sim.Frame, from *snapshot.Snapshot, ids []sim.ID) []sim.ID {
	r.players = r.players[:0]
	r.base = from.Tick
	snapshots := r.snapshots.Snapshots()
	for i := range from.Players {
		slot := from.Players[i].Slot()
		reported := &from.Players[i].State
		reportedAt := from.Tick
		if !from.Players[i].Fresh {
			at := nearestFresh(slot, snapshots, len(snapshots)-1, -1)
			if at < 0 || r.roster.hasLeft(sim.NewID(slot, snapshots[at].Player(slot).State.Generation)) {
				continue
			}
			reported = &snapshots[at].Player(slot).State
			reportedAt = snapshots[at].Tick
		}
		player := extrapolated(reported, float64(from.Tick.Since(reportedAt)))
		if last := r.queues[slot].at(from.Tick, from.Tick); last != nil {
			player.Held = last.Input.Buttons
		}
		id := sim.NewID(slot, reported.Generation)
		base.Players = append(base.Players, player)
		ids = append(ids, id)
		r.players = append(r.players, remotePlayer{id, *reported, guessInput(r.world.Rules(), from, reported)})
	}
	return ids
}

// guessInput returns the input that would keep a player doing what a snapshot shows.
func guessInput(r *rules.Rules, from *snapshot.Snapshot, p *sim.Player) sim.Input {
	in := sim.Idle(p)
	if p.Vehicle != 0 {
		if vehicle := from.Entity(p.Vehicle); vehicle != nil {
			in.Forward = vehicle.Throttle
			in.Right = vehicle.Steer
		}
		return in
	}
	speed := r.Movement.WalkSpeedMps
	switch {
	case p.Sprinting:
		in.Buttons = sim.Sprint
		speed = r.Movement.SprintSpeedMps
	case p.Stance == sim.Crouching:
		in.Buttons = sim.Crouch
		speed *= r.Crouch.SpeedFactor
	case p.Stance == sim.Lying:
		in.Buttons = sim.Prone
		speed *= r.Prone.SpeedFactor
	}
	in.Forward = axis(p.Velocity.Dot(geom.Direction(p.Yaw, 0)) / speed)
	in.Right = axis(p.Velocity.Dot(geom.Direction(p.Yaw-geom.QuarterTurn, 0)) / speed)
	return in
}

func (r *predictedPlayers) prepareTick(f *sim.Frame, inputs []sim.Input) []sim.Input {
	for i := range r.players {
		inputs = append(inputs, r.inputAfter(f, i+1))
	}
	return inputs
}

// inputAfter returns the input of the tick after a frame, for the remote player at an index of it.
func (r *predictedPlayers) inputAfter(f *sim.Frame, index int) sim.Input {
	remote, player := &r.players[index-1], &f.Players[index]
	in := remote.guess
	relayed := r.queues[remote.id.Slot()].at(f.Tick+1, r.base)
	if relayed != nil {
		in = relayed.Input
	}
	in.Slot = player.Slot
	if relayed == nil || !relayed.Aimed || relayed.Tick == r.base {
		in.Yaw = player.Yaw
		in.Pitch = player.Pitch
	}
	return in
}

func (r *predictedPlayers) receiveInput(input wire.Relayed, before *sim.Frame, ids *frameIDs) (used, changed bool) {
	index := ids.indexOf(input.Slot)
	if index == 0 || before == nil {
		r.queues[input.Slot].add(input, r.base)
		return true, false
	}
	assumed := r.inputAfter(before, index)
	r.queues[input.Slot].add(input, r.base)
	return true, r.inputAfter(before, index) != assumed
}

func (r *predictedPlayers) draw(c *drawContext) {
	previous, newest := c.predicted.previous, c.predicted.newest
	blend := c.predicted.blend
	c.drawn.moment.blend = blend
	c.drawn.view.Tick = previous.Tick
	c.drawn.view.Fraction = blend.Share()

	for i := range newest.Entities {
		c.addPredictedEntity(&newest.Entities[i])
	}
	if base := r.snapshots.Snapshot(c.predicted.base); base != nil {
		c.addSnapshotEntities(base.Entities, nil, func(*sim.Entity) bool { return false })
	}
	for i := range r.players {
		remote := &r.players[i]
		from, to := &previous.Players[i+1], &newest.Players[i+1]
		other := NewOther(remote.id, to, r.world.Weapon(to))
		other.Figure = blend.Between(from.Figure(), to.Figure())
		other.Pitch = from.Pitch.Lerp(to.Pitch, min(blend.Share(), 1))
		other.Feet = other.Feet.Add(c.smoother.offsetOf(remote.id))
		other.State.ReloadTicks = remote.reported.ReloadTicks
		other.Reloading = remote.reported.ReloadTicks > 0
		c.addOther(&other, remote.reported.Shots)
	}
}

// viewTime returns the present unless the player is firing. Then it returns the moment that was drawn, which lies
// between the two previous ticks.
func (*predictedPlayers) viewTime(aim aimContext, firing bool) sim.ViewTime {
	if !firing {
		return sim.ViewTime{}
	}
	viewTime := aim.drawn.moment.blend
	viewTime.Age = 2
	return viewTime.Clamped()
}

// targetViewTime is the same for every target, as all are drawn at one moment.
func (r *predictedPlayers) targetViewTime(aim aimContext, _ int) sim.ViewTime {
	return r.viewTime(aim, true)
}

// vehicleToShootFrom returns nil, as the prediction has the vehicle, and so the muzzle, in the right place already.
func (*predictedPlayers) vehicleToShootFrom(*drawnFrame, *sim.Player) *sim.Entity { return nil }

func (r *predictedPlayers) wallBlocks(drawn *drawnFrame, _ int, from, direction geom.Vec3, rangeM float32) bool {
	return drawn.wallBlocks(r.world, from, direction, rangeM)
}
