package replication

import (
	"slices"

	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/budget"
	"github.com/salient-net/salient/server/internal/match/roster"
)

// A kill cam is the killer's own track, up to the tick of the kill. The victim's client adds everything else from what
// it was told at the time, so a kill cam cannot show another player or an entity that is hidden from it.

const (
	// minKillCamTicks is the shortest kill cam that is worth showing.
	minKillCamTicks = sim.TickRate / 2
	// minPieceBytes is the least of a track that is sent at once, so that a low budget is not spent on headers.
	minPieceBytes = 128
	// usualTrackBytes is the room that each client has for a track from the start, which keeps a tick from allocating.
	usualTrackBytes = 2 << 10
)

// A killCam is a track on its way to one client.
type killCam struct {
	// header has all but the data. sent is how much of track has gone.
	header wire.KillCam
	track  []byte
	sent   int
}

// newTracks returns the tracks of a match, or nil if its rules have no kill cam.
func newTracks(baselines *snapshot.Baselines, r *rules.Rules) *snapshot.Tracks {
	ticks := int(r.Match.KillCamLengthS() * sim.TickRate)
	if ticks < minKillCamTicks {
		return nil
	}
	return snapshot.NewTracks(baselines, ticks)
}

// CanShowKill reports whether an event of the newest frame is a kill that a client could be shown. usual says that the
// killer did it there and then, so that their track gives away no more than the kill itself.
func (r *Replicator) CanShowKill(e *sim.Event) (usual, ok bool) {
	if r.tracks == nil || e.Kind != sim.Killed || e.Actor == e.Target {
		return false, false
	}
	victim, killer := r.roster.Player(e.Target), r.history.Newest().Player(e.Actor)
	if victim == nil || !victim.IsConnected() || killer == nil {
		return false, false
	}
	switch e.Cause {
	case sim.ByBullet, sim.ByMelee:
		return r.hasFired(e), true
	case sim.ByVehicle:
		return killer.Driving(), true
	case sim.ByBlast:
		launched := e.Weapon != 0 && r.rules.Weapons[e.Weapon-1].Launches != ""
		return launched && r.hasFired(e), true
	default:
		return false, true
	}
}

// hasFired reports whether a killer has fired the weapon of their kill in their present life. While a round or a
// projectile flies, they may die and spawn elsewhere.
func (r *Replicator) hasFired(kill *sim.Event) bool {
	used := &r.rules.Weapons[kill.Weapon-1]
	for i := range r.rules.Weapons {
		// A blast names the first of the weapons that launch its projectile.
		weapon := &r.rules.Weapons[i]
		if (weapon == used || used.Launches != "" && weapon.Launches == used.Launches) && r.tracks.HasFired(kill.Actor.Slot(), i) {
			return true
		}
	}
	return false
}

// ShowKill queues the kill cam of an event that CanShowKill has passed.
func (r *Replicator) ShowKill(kill *sim.Event) {
	cam, slot := &r.replicas.Of(r.roster.Player(kill.Target)).killCam, kill.Actor.Slot()
	cam.track = append(cam.track[:0], r.tracks.Encode(slot, wire.MaxTrackBytes)...)
	cam.sent = 0
	seen := r.inputs.Current()[slot].ViewTime
	lagTicks := int(seen.Age) - (int(seen.Span)*int(seen.Blend)+sim.FullBlend/2)/sim.FullBlend
	cam.header = wire.KillCam{
		Tick: r.history.Newest().Tick, Killer: kill.Actor, TrackBytes: len(cam.track),
		LagTicks: min(max(lagTicks, 0), wire.MaxKillCamLag),
	}
}

// SendKillCam sends a client the next piece of its kill cam, in up to half of its credit. Call it once in each snapshot
// interval, before the snapshot. A respawn drops what is left.
func (r *Replicator) SendKillCam(c *roster.Client) {
	if r.tracks == nil || c.Stage != roster.Playing {
		return
	}
	cam := &r.replicas.Of(c).killCam
	if victim := r.history.Newest().Player(c.ID); victim == nil || victim.Alive() || cam.sent == len(cam.track) {
		cam.track = slices.Grow(cam.track[:0], usualTrackBytes)
		cam.sent = 0
		return
	}
	creditBytes := c.Budget.CreditBytes()
	if creditBytes <= 0 {
		return
	}
	end := min(cam.sent+max(creditBytes/2-budget.DatagramOverheadBytes-wire.KillCamOverheadBytes, minPieceBytes), len(cam.track))
	cam.header.Data = cam.track[cam.sent:end]
	cam.sent = end
	c.Send(&cam.header)
}
