package bot

import (
	"github.com/salient-net/salient/core/client"
)

// chooseLoadout picks what to spawn with, and thinks again every few lives.
func (b *Bot) chooseLoadout(session *client.Session) {
	if b.tick >= b.loadoutAt {
		loadouts := session.World().Rules().Loadouts
		session.SetLoadout(loadouts[b.random.Below(len(loadouts))].Name)
		b.loadoutAt = b.after(20, 90)
	}
}
