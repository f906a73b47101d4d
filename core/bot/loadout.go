package bot

import (
	"github.com/salient-net/salient/core/client"
)

// chooseLoadout picks a random loadout to spawn with, and picks again every few lives.
func (b *Bot) chooseLoadout(session *client.Session) {
	if b.tick >= b.loadoutAt {
		loadouts := session.World().Rules().Loadouts
		session.SetLoadout(loadouts[b.random.Below(len(loadouts))].Name)
		b.loadoutAt = b.tickAfter(20, 90)
	}
}
