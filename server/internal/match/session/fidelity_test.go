//go:build cgo

package session_test

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/bot"
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// A fidelityCount counts, over views, the players who should have been on screen.
type fidelityCount struct{ visible, missing, off int }

func (a fidelityCount) share() float64 { return 1 - float64(a.missing+a.off)/float64(a.visible) }

// truthOf returns where the server had a living player at the moment that a view shows.
func (m *match) truthOf(view *client.View, slot int) (_ sim.Player, ok bool) {
	from := m.server.History().At(view.Tick)
	to := m.server.History().At(view.Tick + 1)
	if from == nil || to == nil || slot >= len(from.Players) || !from.Players[slot].Alive() || from.Players[slot].Life != to.Players[slot].Life {
		return sim.Player{}, false
	}
	truth := from.Players[slot]
	truth.Feet = truth.Feet.Lerp(to.Players[slot].Feet, view.Fraction)
	return truth, true
}

// shows reports whether a head or a body is within a 120° view, and not behind the smoke that the view draws. Doors
// and vehicles count as glass.
func (m *match) shows(view *client.View, p *sim.Player) bool {
	for _, part := range []geom.Vec3{m.world.Eye(p), p.Feet.Lerp(m.world.Eye(p), 0.6)} {
		inView := part.Sub(view.Eye).Unit().Dot(geom.Direction(view.Local.Aim())) >= 0.5
		if inView && !m.world.Level().Blocked(view.Eye, part) && !m.world.InSmoke(view.Entities, view.Eye, part) {
			return true
		}
	}
	return false
}

// checkFidelity has a player's bot compare what it is shown within 50 m with the truth.
func (m *match) checkFidelity(p *player, a *fidelityCount) {
	b := bot.New(m.random.Uint64())
	p.drive = func(now time.Duration) {
		b.Play(now, p.Session)
		view := p.View(now)
		for slot := range sim.DefaultPlayers {
			truth, ok := m.truthOf(view, slot)
			if !ok || slot == p.ID().Slot() || truth.Feet.Sub(view.Eye).Length() > 50 || !m.shows(view, &truth) {
				continue
			}
			a.visible++
			switch at := slices.IndexFunc(view.Others, func(o client.Other) bool { return o.ID.Slot() == slot }); {
			case at < 0:
				a.missing++
			case view.Others[at].Feet.Sub(truth.Feet).Length() > 0.05:
				a.off++
			}
		}
	}
}
