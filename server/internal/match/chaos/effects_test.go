//go:build cgo

package chaos

import (
	"sort"
	"time"

	"github.com/salient-net/salient/core/client"
)

// This file checks that each predicted effect is shown once, and then confirmed or cancelled once.

// maxLateShots is the most unpredicted bullets that a client shows at once.
const maxLateShots = 3

type effects struct {
	// open has the effects that are neither confirmed nor cancelled yet.
	open map[uint32]client.EventKind
	last uint32

	// The remaining fields are reset for each match.
	entered   bool
	enteredAt time.Duration
	// shots counts the bullets that were confirmed or shown late. fresh and late count those since the last check.
	shots, fresh, late int
	// spawns is how many have been announced since the last check, and life the one that the last began.
	spawns    int
	life      int
	inTrigger bool
}

func (v *visit) checkEffect(e client.Event) {
	switch verdict := e.Kind == client.Confirmed || e.Kind == client.Cancelled; {
	case verdict:
		if kind, open := v.open[e.Effect]; !open || kind != e.Of {
			v.fail("got a verdict on an effect that waits for none: %+v", e)
		}
		delete(v.open, e.Effect)
		v.r.countIf(e.Kind == client.Cancelled, "effects cancelled")
		if e.Kind == client.Confirmed && e.Of == client.Shot {
			v.fresh++
			v.r.counts["shots confirmed"]++
		}
	case e.Effect != 0:
		if e.Effect <= v.last {
			v.fail("got the number of an effect again: %+v", e)
		}
		v.open[e.Effect] = e.Kind
		v.last = e.Effect
	case e.Kind == client.Shot && e.Actor == v.ID():
		v.fresh++
		v.late++
		v.r.counts["shots shown late"]++
	case e.Kind == client.Spawned || e.Kind == client.Teleported:
		v.spawns++
		v.r.counts["event: spawned"]++
	case e.Kind == client.TriggerEntered || e.Kind == client.TriggerLeft:
		v.inTrigger = !v.inTrigger
		if v.inTrigger != (e.Kind == client.TriggerEntered) {
			v.fail("did not enter and leave a trigger in turn: %+v", e)
		}
		v.r.counts["event: trigger"]++
	case e.Kind == client.Entered:
		if v.entered {
			v.fail("entered one match twice")
		}
		v.entered = true
		v.enteredAt = v.r.now
		v.life = -1
		v.r.tell("%s plays", v.name)
		v.checkComeback()
	case e.Kind == client.MapChanged:
		if len(v.open) > 0 || v.inTrigger {
			v.fail("left a match with the effects %v open, or inside a trigger: %v", v.open, v.inTrigger)
		}
		v.effects = effects{open: v.open, last: v.last}
	}
}

// checkOwnPlayer follows the events of a step.
func (v *visit) checkOwnPlayer() {
	if v.State() != client.Playing {
		return
	}
	t := v.matches[0]
	own, tick := v.Confirmed()
	age := t.age(tick)
	if v.hear(age) {
		if truth := t.player(v.ID(), age); truth == nil || *truth != own {
			v.fail("was told that it is\n%+v\nat the age %d, and the server had\n%+v", own, age, truth)
		}
	}
	if v.fresh > 0 {
		fired := sort.SearchInts(t.shots[v.ID()], age+1)
		v.shots += v.fresh
		if v.shots > fired || v.shots < fired && v.late < maxLateShots {
			v.fail("has shown %d of its bullets, and the server has fired %d", v.shots, fired)
		}
		v.shots = fired
		v.fresh = 0
		v.late = 0
	}
	predicted, _ := v.Predicted()
	if isNew := int(predicted.Life) != v.life; v.spawns > 0 && !isNew || v.spawns == 0 && isNew && predicted.Alive() {
		v.fail("was told of %d spawns between the lives %d and %d", v.spawns, v.life, predicted.Life)
	}
	if v.spawns > 0 {
		v.spawns = 0
		v.life = int(predicted.Life)
	}
}
