package moderation

import (
	"time"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/roster"
)

const (
	// maxIdleWarning is how long before the kick an idle player is warned, unless that is more than half of the time.
	maxIdleWarning = time.Minute
	// settleTime is how long into a life a change of view is put down to the spawn, which turns the client's camera.
	settleTime = 2 * time.Second
)

// activity is what a player has done lately.
type activity struct {
	// at is when they last did anything. kickAt is set once they have been warned since.
	at, kickAt time.Duration
	// deadAt is when they were last dead.
	deadAt     time.Duration
	keys       keys
	yaw, pitch geom.Angle
}

// keys is the part of an input that is held down. Only a change counts, so a weight on a key does not.
type keys struct {
	buttons        sim.Buttons
	right, forward int8
	axes           [decl.MaxAxes]int8
}

// NoteActivity says that a player has done something besides playing, such as choosing a spawn.
func (m *Moderator) NoteActivity(c *roster.Client) {
	a := &m.players.Of(c).activity
	a.at = m.now
	a.kickAt = 0
}

func (m *Moderator) watchInputs(inputs []sim.Input) {
	frame := m.History.Newest()
	for slot, c := range m.Roster.Slots() {
		if c == nil || c.Bot || inputs[slot].Guessed {
			continue
		}
		in, a := &inputs[slot], &m.players.Of(c).activity
		if body := frame.Player(c.ID); body == nil || !body.Alive() {
			a.deadAt = m.now
		}
		// A client may let go of a stance by itself, as at a death.
		held := keys{in.Buttons &^ sim.StanceButtons, in.Right, in.Forward, in.Axes}
		turned := (in.Yaw != a.yaw || in.Pitch != a.pitch) && m.now-a.deadAt > settleTime
		if held != a.keys || turned {
			m.NoteActivity(c)
		}
		a.keys = held
		a.yaw, a.pitch = in.Yaw, in.Pitch
	}
}

// reviewIdling warns and kicks only while seats are scarce, as an idle player harms no one on a server with room.
func (m *Moderator) reviewIdling() {
	limit := m.settings.IdleKick
	crowded := limit > 0 && m.Roster.Seated() >= share(m.OpenSlots(), m.settings.IdleKickPercent)
	warning := min(limit/2, maxIdleWarning)
	for _, c := range m.Roster.Connected() {
		a := &m.players.Of(c).activity
		switch {
		case !crowded || c.Stage != roster.Playing || m.now-a.at < limit-warning || m.isAdmin(c):
		case a.kickAt == 0:
			a.kickAt = m.now + warning
			m.Warn(c, "you are idle. Move within "+spell(warning)+", or you will be kicked.", "")
		case m.now >= a.kickAt:
			m.kick(c.Person(), "idling")
		}
	}
}
