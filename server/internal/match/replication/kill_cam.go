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

// A kill cam is the killer's own track, up to the tick of the kill, or of the wound that the victim has died of. The
// victim's client adds everything else from what it was told at the time, so a kill cam cannot show another player or
// an entity that is hidden from it.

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
// track is of the killer's own deed, so that it gives away no more than the kill itself.
func (r *Replicator) CanShowKill(e *sim.Event) (usual, ok bool) {
	if r.tracks == nil || e.Kind != sim.Killed || !r.isBetweenPlayers(e) {
		return false, false
	}
	return r.isOwnDeed(e) || r.woundOf(e) != nil, true
}

// isBetweenPlayers reports whether a hit or a kill is on a connected player, by another who is in the match.
func (r *Replicator) isBetweenPlayers(e *sim.Event) bool {
	victim := r.roster.Player(e.Target)
	return e.Actor != e.Target && victim != nil && victim.IsConnected() && r.history.Newest().Player(e.Actor) != nil
}

// isOwnDeed reports whether the attacker of a hit or a kill did it in person, in their present life.
func (r *Replicator) isOwnDeed(e *sim.Event) bool {
	switch e.Cause {
	case sim.ByBullet, sim.ByMelee:
		return r.hasFired(e)
	case sim.ByVehicle:
		return r.history.Newest().Player(e.Actor).Driving()
	case sim.ByBlast:
		return e.Weapon != 0 && r.rules.Weapons[e.Weapon-1].Launches != "" && r.hasFired(e)
	default:
		return false
	}
}

// hasFired reports whether the attacker of a hit or a kill has fired its weapon in their present life. While a round or
// a projectile flies, they may die and spawn elsewhere.
func (r *Replicator) hasFired(e *sim.Event) bool {
	used := &r.rules.Weapons[e.Weapon-1]
	for i := range r.rules.Weapons {
		// A blast names the first of the weapons that launch its projectile.
		weapon := &r.rules.Weapons[i]
		if (weapon == used || used.Launches != "" && weapon.Launches == used.Launches) && r.tracks.HasFired(e.Actor.Slot(), i) {
			return true
		}
	}
	return false
}

// keepWound keeps the attacker's track of a hit, if its victim lives on and the game has promised the attacker the
// kill.
func (r *Replicator) keepWound(hit *sim.Event) {
	if !r.isBetweenPlayers(hit) {
		return
	}
	frame := r.history.Newest()
	victim := frame.Player(hit.Target)
	if victim == nil || !victim.Alive() {
		return
	}
	if promised, _ := r.world.KillCredit(frame, victim); promised == hit.Actor && r.isOwnDeed(hit) {
		r.takeTrack(&r.replicas.Of(r.roster.Player(hit.Target)).wound, hit.Actor)
	}
}

// woundOf returns the track of the hit that a kill follows from, as when a downed player bleeds out, or nil.
func (r *Replicator) woundOf(kill *sim.Event) *killCam {
	if wound := &r.replicas.Of(r.roster.Player(kill.Target)).wound; kill.Cause == sim.ByGame && wound.header.Killer == kill.Actor {
		return wound
	}
	return nil
}

// ShowKill queues the kill cam of an event that CanShowKill has passed.
func (r *Replicator) ShowKill(kill *sim.Event) {
	cam := &r.replicas.Of(r.roster.Player(kill.Target)).killCam
	if wound := r.woundOf(kill); wound != nil {
		*cam = killCam{header: wound.header, track: append(cam.track[:0], wound.track...)}
		return
	}
	r.takeTrack(cam, kill.Actor)
}

// takeTrack fills a kill cam with an attacker's track up to the newest frame.
func (r *Replicator) takeTrack(cam *killCam, attacker sim.ID) {
	cam.track = append(cam.track[:0], r.tracks.Encode(attacker.Slot(), wire.MaxTrackBytes)...)
	cam.sent = 0
	seen := r.inputs.Current()[attacker.Slot()].ViewTime
	lagTicks := int(seen.Age) - (int(seen.Span)*int(seen.Blend)+sim.FullBlend/2)/sim.FullBlend
	cam.header = wire.KillCam{
		Tick: r.history.Newest().Tick, Killer: attacker, TrackBytes: len(cam.track),
		LagTicks: min(max(lagTicks, 0), wire.MaxKillCamLag),
	}
}

// forgetHealedWound empties a client's wound once its kill is no longer promised, as after a revive or a spawn.
func (r *Replicator) forgetHealedWound(wound *killCam, victim *sim.Player) {
	if promised, _ := r.world.KillCredit(r.history.Newest(), victim); promised == 0 || promised != wound.header.Killer {
		*wound = killCam{track: slices.Grow(wound.track[:0], usualTrackBytes)}
	}
}

// SendKillCam sends a client the next piece of its kill cam, in up to half of its credit. Call it once in each snapshot
// interval, before the snapshot. A respawn drops what is left.
func (r *Replicator) SendKillCam(c *roster.Client) {
	if r.tracks == nil || c.Stage != roster.Playing {
		return
	}
	cam, victim := &r.replicas.Of(c).killCam, r.history.Newest().Player(c.ID)
	if victim != nil {
		r.forgetHealedWound(&r.replicas.Of(c).wound, victim)
	}
	if victim == nil || victim.Alive() || cam.sent == len(cam.track) {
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
