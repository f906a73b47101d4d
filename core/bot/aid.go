package bot

import (
	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
)

// This file is what a bot does with the library's mechanics downed and bleeding, in a game that has them.

const (
	// rescueRangeM is how far a bot goes to revive a teammate.
	rescueRangeM = 30
	// besideM is how near it goes.
	besideM = library.ReachM * 0.7
	// bandageTicks is how long it holds the button before it tries again.
	bandageTicks = 6 * sim.TickRate
	// retryTicks is how long it holds the button to revive with no effect.
	retryTicks = 10
)

// firstAid is a bot's state as a patient and as a helper.
type firstAid struct {
	// patient is the teammate to revive, or zero, and place is where they lie. The bot gives up on them at until.
	patient, abandoned sim.ID
	place              geom.Vec3
	searchAt, until    int
	idleTicks          int
	// giveUpAt is when a downed bot stops waiting, and is zero while it is on its feet.
	giveUpAt int
}

// looksForPatients reports whether the view of a tick must have the bot's teammates.
func (b *Bot) looksForPatients(tick int) bool {
	return b.aid.ReviveButton != 0 && b.alive && tick >= b.firstAid.searchAt
}

// lieDowned returns the controls of a downed bot. It waits for help, and then gives up.
func (b *Bot) lieDowned() client.Controls {
	a := &b.firstAid
	if a.giveUpAt == 0 {
		a.giveUpAt = b.tickAfter(12, 20)
	}
	a.searchAt = b.tick + sim.TickRate
	b.restlessness = restlessness{}
	b.turn(b.aiming.yaw, 0)
	c := client.Controls{Yaw: b.aiming.yaw, Pitch: b.aiming.pitch}
	if b.tick >= a.giveUpAt {
		c.Buttons = sim.Jump
	}
	return c
}

// findPatient chooses the nearest downed teammate whom no one else is nearer to.
func (b *Bot) findPatient(view *client.View) {
	a := &b.firstAid
	a.giveUpAt = 0
	if b.aid.ReviveButton == 0 || b.tick < a.searchAt {
		return
	}
	a.searchAt = b.tickAfter(0.4, 0.7)
	if a.patient != 0 && b.tick >= a.until {
		a.abandoned = a.patient
	}
	var nearest *client.Other
	nearestM := float32(rescueRangeM)
	for i := range view.Others {
		o := &view.Others[i]
		distanceM := o.Feet.Sub(view.Local.Feet).Length()
		if distanceM < nearestM && o.Team.Allied(view.Local.Team) && o.ID != a.abandoned && b.aid.IsDowned(&o.State) {
			nearest = o
			nearestM = distanceM
		}
	}
	if nearest == nil || !b.aid.CanRevive(&view.Local) || b.nearerHelpers(view, nearest.Feet, nearestM) > 1 || !b.canReturnFrom(view, nearest.Feet) {
		a.patient = 0
		return
	}
	if nearest.ID != a.patient {
		a.patient = nearest.ID
		a.until = b.tickAfter(16, 20)
	}
	a.place = nearest.Feet
}

// nearerHelpers counts the teammates on their feet who are within a distance of a place.
func (b *Bot) nearerHelpers(view *client.View, place geom.Vec3, distanceM float32) (count int) {
	for i := range view.Others {
		o := &view.Others[i]
		isFree := o.Alive && o.ID != view.ID && o.Vehicle == 0 && !b.aid.IsDowned(&o.State)
		if isFree && o.Team.Allied(view.Local.Team) && o.Feet.Sub(place).Length() < distanceM {
			count++
		}
	}
	return count
}

// giveAid returns the intent of a bot that bandages itself or revives a teammate. A close enemy comes first.
func (b *Bot) giveAid(view *client.View, target *client.Other) (s intent, busy bool) {
	a, p := &b.firstAid, &view.Local
	switch {
	case target != nil && target.Feet.Sub(p.Feet).Length() < distractionM:
		return s, false
	case target == nil && b.aid.IsBleeding(p) && b.aid.Bandages(p) > 0:
		s = intent{heading: b.aiming.yaw, locksAim: true}
		s.Buttons = sim.Crouch
		if b.tick%bandageTicks != 0 {
			s.Buttons |= b.aid.BandageButton
		}
		return s, true
	case a.patient == 0:
		return s, false
	case a.place.Sub(p.Feet).Length() > besideM:
		return b.goTo(view, target, a.place), true
	}
	b.restlessness = restlessness{}
	s.locksAim = true
	s.heading, _ = geom.Aim(a.place.Sub(p.Feet))
	s.Buttons = sim.Crouch
	// Reviving blocks the weapon. A press that has been taken and does not block it was cut short, so make another.
	a.idleTicks++
	if p.Held&b.aid.ReviveButton == 0 || p.WeaponBlocked {
		a.idleTicks = 0
	}
	if a.idleTicks < retryTicks {
		s.Buttons |= b.aid.ReviveButton
	}
	return s, true
}
