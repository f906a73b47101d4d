package client

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// predictedPlayers is the remotePlayers of the mode Predicted. They are simulated with the local player, from the
// inputs that the server relays, and drawn in the present.
type predictedPlayers struct {
	world     *sim.World
	snapshots *snapshot.Decoder
	roster    *roster
	// shown and knownToTeam are masks of a player's words.
	shown, knownToTeam []uint32

	// players are those in the predicted frames, from index 1 on. They were taken from the snapshot of tick base.
	players []remotePlayer
	base    sim.Tick
	// queues is indexed by the player's slot on the server, not by their index in the predicted frames.
	queues [sim.MaxPlayers]inputQueue
}

func newPredictedPlayers(world *sim.World, snapshots *snapshot.Decoder, players *roster) *predictedPlayers {
	layout := &world.Declaration().Player
	return &predictedPlayers{world: world, snapshots: snapshots, roster: players, shown: layout.KnownTo(decl.Shown), knownToTeam: layout.KnownTo(decl.Team)}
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

func (r *predictedPlayers) addPlayers(base *sim.Frame, from *snapshot.Snapshot, ids frameIDs) frameIDs {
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
			player.Down = last.Input.Buttons
		}
		r.fillUnknownWords(&player, from.Local.Team)
		id := sim.NewID(slot, reported.Generation)
		base.Players = append(base.Players, player)
		ids = append(ids, id)
		r.players = append(r.players, remotePlayer{id, *reported, guessInput(r.world.Rules(), from, reported)})
	}
	return ids
}

// knownWords returns a mask of the game's fields of a player that the local one is told.
func (r *predictedPlayers) knownWords(p *sim.Player, local sim.Team) []uint32 {
	if p.Team.Allied(local) {
		return r.knownToTeam
	}
	return r.shown
}

// fillUnknownWords gives the fields that this client is not told their initial values, which hooks can work with.
func (r *predictedPlayers) fillUnknownWords(p *sim.Player, local sim.Team) {
	initial := r.world.Declaration().Player.Initial
	for i, known := range r.knownWords(p, local) {
		p.Words[i] = p.Words[i]&known | initial[i]&^known
	}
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

func (r *predictedPlayers) receiveInput(input wire.Relayed, before *sim.Frame, ids frameIDs) (used, changed bool) {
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
		if e := &newest.Entities[i]; !r.world.Kind(e.Kind).Rewound() || isSimulated(r.world, c.predicted.ids.local(), e) {
			c.addPredictedEntity(e)
		}
	}
	if base := r.snapshots.Snapshot(c.predicted.base); base != nil {
		c.eachUndrawnEntity(base, func(e *sim.Entity) { r.drawUnsimulated(c, e) })
	}
	for i := range r.players {
		remote := &r.players[i]
		from, to := c.predicted.player(i + 1)
		other := c.addOther(remote.id, to, remote.reported.Shots)
		other.Figure = blend.Between(from.Figure(), to.Figure())
		other.Pitch = from.Pitch.Lerp(to.Pitch, min(blend.Share(), 1))
		other.Feet = other.Feet.Add(c.smoother.offsetOf(remote.id))
		other.State.ReloadTicks = remote.reported.ReloadTicks
		other.Reloading = remote.reported.ReloadTicks > 0
		c.predicted.blendWords(&r.world.Declaration().Player, other.State.Words[:], from.Words[:])
		for word, known := range r.knownWords(to, c.drawn.view.Local.Team) {
			other.State.Words[word] &= known
		}
	}
}

// drawUnsimulated draws an entity of the base snapshot that the prediction does not move, unless it has ended by now.
func (r *predictedPlayers) drawUnsimulated(c *drawContext, e *sim.Entity) {
	kind := r.world.Kind(e.Kind)
	if kind.Motion == decl.Fused || !kind.Engine && c.isPredicted(e) && c.predicted.newest.Entity(e.ID) == nil {
		return
	}
	ticks := float32(c.predicted.previous.Tick.Since(c.predicted.base)) + c.predicted.blend.Share()
	c.drawn.view.Entities = append(c.drawn.view.Entities, r.coasted(e, ticks))
}

// coasted returns an entity of one of the game's kinds moved along its velocity for some ticks.
func (r *predictedPlayers) coasted(e *sim.Entity, ticks float32) sim.Entity {
	moved := *e
	if kind := r.world.Kind(e.Kind); !kind.Engine && kind.Interpolated() {
		moved.Position = e.Position.AddScaled(e.Velocity, ticks/sim.TickRate)
	}
	return moved
}

// viewTime returns the present unless the whole is wanted. Then it returns the moment that was drawn, which lies
// between the two previous ticks.
func (*predictedPlayers) viewTime(aim aimContext, whole bool) sim.ViewTime {
	if !whole {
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

func (r *predictedPlayers) wallBlocks(drawn *drawnFrame, _ int, from, direction geom.Vec3, rangeM float32) bool {
	return drawn.wallBlocks(r.world, from, direction, rangeM)
}
