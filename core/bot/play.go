package bot

import (
	"cmp"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

// Play sets the session's controls if a tick is due. Call it before each Update.
func (b *Bot) Play(now time.Duration, session *client.Session) {
	if !session.TickDue(now) {
		return
	}
	b.chooseLoadout(session)
	b.SetGoals(session.Goals())
	// Between searches for a target, a bot asks the session to interpolate only its current one, as interpolating
	// everyone would be most of its cost. It needs everyone when it fires, as a bullet may hit anyone.
	only := cmp.Or(b.perception.target, session.ID())
	var view *client.View
	switch {
	case b.looksForPatients(b.tick + 1):
		only = 0
		view = session.GlanceWithTeammates(now)
	case b.firing || b.tick+1 >= b.perception.searchAt && b.alive:
		only = 0
		fallthrough
	default:
		view = session.Glance(now, only)
	}
	wasAlive := b.alive
	b.alive = view.Local.Alive()
	if only != 0 && (b.isNewLife(session.World(), view) || b.alive && !wasAlive) {
		only = 0
		view = session.Glance(now, 0)
	}
	if b.navigator != nil {
		b.navigator.Update(view.Entities)
	}
	controls := b.Think(session.World(), view)
	b.firing = controls.Buttons&sim.Fire != 0
	if b.firing && only != 0 {
		session.Glance(now, 0)
	}
	session.SetControls(now, controls)
}

// chooseLoadout picks a random loadout to spawn with, and picks again every few lives.
func (b *Bot) chooseLoadout(session *client.Session) {
	if b.tick >= b.loadoutAt {
		loadouts := session.World().Rules().Loadouts
		session.SetLoadout(loadouts[b.random.Below(len(loadouts))].Name)
		b.loadoutAt = b.tickAfter(20, 90)
	}
}
