//go:build cgo

package chaos

import (
	"fmt"
	"maps"
	"math"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/netcode/snapshot"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/server/internal/match/budget"
)

// A client's view must not show what is gone, must show all that interest management promises, and must agree with the server.
//
// A client can know only what has reached it, so the bounds count the snapshots that have.
const (
	// What is gone may be drawn for ghostSnapshots more snapshots.
	ghostSnapshots = 8
	// What a client must know of has to be drawn within dueSnapshots.
	dueSnapshots = 16
	// gridM is the coarsest grid on which a place is sent, across its diagonal.
	gridM = 0.08
	// strayM is how far from their true path another player may be drawn: 100 ms of a fall, or of a drive.
	strayM = 2.5
)

type viewCheck struct {
	// heard has an entry for each step that brought a newer snapshot of this match.
	heard []hearing
	// dueSince is the age from which the client has had to know of each body, with no break.
	dueSince map[*body]int
}

type hearing struct {
	age int
	at  time.Duration
}

func (h hearing) String() string { return fmt.Sprintf("%d@%.2f", h.age, h.at.Seconds()) }

// hear reports whether a snapshot is new.
func (v *visit) hear(age int) bool {
	isNew := len(v.heard) == 0 || v.heard[len(v.heard)-1].age != age
	if isNew {
		v.heard = append(v.heard, hearing{age, v.r.now})
	}
	return isNew
}

// ago returns the snapshot that arrived a given number of snapshots before the newest. If there is none, the result is
// from before the match.
func (v *visit) ago(snapshots int) hearing {
	if i := len(v.heard) - 1 - snapshots; i >= 0 {
		return v.heard[i]
	}
	return hearing{-1, -1}
}

// recordDue runs on the server. It lists what docs/concepts/interest-management.md promises that a client knows of, less a margin.
func (v *visit) recordDue(f *sim.Frame) {
	p, t := f.Player(v.id), v.r.server.truth()
	if was := t.player(v.id, t.now()-1); p == nil || was == nil || !p.Alive() || p.Life != was.Life {
		v.dueSince = nil
		return
	}
	if f.Age%snapshot.Interval != 0 {
		// The very next snapshot may lack one who was teleported.
		maps.DeleteFunc(v.dueSince, func(b *body, _ int) bool {
			other, was := f.Player(b.id), t.player(b.id, t.now()-1)
			return other != nil && was != nil && other.Life != was.Life
		})
		return
	}
	due := make(map[*body]int, len(v.dueSince))
	for _, b := range t.present {
		if b.id != v.id && isDue(t, f, v.id, b) {
			due[b] = t.now()
			if v.dueSince[b] != 0 {
				due[b] = v.dueSince[b]
			}
		}
	}
	v.dueSince = due
}

func isDue(t *truth, f *sim.Frame, id sim.ID, b *body) bool {
	const marginM = 2
	p := f.Player(id)
	rules, eye := &t.world.Rules().Interest, t.world.Eye(p)
	within := func(rangeM float32) bool { return near(b.place, eye, rangeM-marginM) }
	if other := f.Player(b.id); other != nil {
		var blocker uint32
		head := t.world.Eye(other)
		inSight := within(rules.AllRoundM) && !t.world.Level().BlockedBy(eye, head, &blocker) && !t.world.InSmoke(f.Entities, eye, head)
		return other.Alive() && (within(rules.FootstepsM) || inSight)
	}
	e := f.Entity(b.id)
	switch {
	case e.Kind == sim.Vehicle && e.Seats != 0:
		return e.ID == p.Vehicle
	case e.Kind == sim.Projectile && (e.Timer <= sim.HistoryFrames || t.world.Rules().Projectiles[e.Variant].Impact):
		return false // a prediction may have seen it explode
	case t.world.Kind(e.Kind).Visibility != decl.Public && !e.OnSideOf(id, p.Team):
		// One such as a mine stays unknown however near it is, until it has been in view.
		return within(rules.FootstepsM) && (e.Kind == sim.Projectile || t.world.Kind(e.Kind).Solid)
	}
	return within(rules.RangeM)
}

func (v *visit) checkView(view *client.View) {
	if v.State() != client.Playing {
		if len(view.Others)+len(view.Entities)+len(view.Markers) > 0 {
			v.fail("shows something while in no match: %+v", view)
		}
		return
	}
	v.r.counts[[]string{"views: interpolated", "views: predicted"}[v.Others()]]++
	shown := map[sim.ID]bool{v.ID(): true}
	sure := v.ago(ghostSnapshots).age
	see := func(id sim.ID, is identity, state condition, place geom.Vec3, predicted bool) {
		v.r.remember(uint64(id), uint64(math.Float32bits(place.X+place.Y+place.Z)))
		if shown[id] {
			v.fail("shows %#x twice", id)
		}
		shown[id] = true
		v.checkBody(id, is, state, place, predicted, sure)
	}
	for i := range view.Others {
		o := &view.Others[i]
		predicted := v.Others() == client.Predicted || o.Vehicle != 0
		see(o.ID, identity{}, playerCondition(o.Team, o.Alive), o.Feet, predicted)
		if !predicted {
			v.checkPath(o, sure)
		}
	}
	for i := range view.Entities {
		if e := &view.Entities[i]; !e.ID.Provisional() {
			is, state := describe(e)
			see(e.ID, is, state, e.Position, v.World().Kind(e.Kind).Motion != decl.Static)
		}
	}
	for _, m := range view.Markers {
		if member, _ := v.Member(m.ID); !member.Team.Allied(view.Local.Team) || !v.inRoster[m.ID] {
			v.fail("marks %#x as of its team, %d, and its roster is %+v", m.ID, view.Local.Team, v.Roster())
		}
	}
	v.checkNoneMissing(shown)
}

// checkBody checks one player or entity that a client shows. sure is the age of a snapshot old enough that the client
// must have drawn it.
func (v *visit) checkBody(id sim.ID, is identity, state condition, place geom.Vec3, predicted bool, sure int) {
	t := v.matches[0]
	switch b := t.bodies[id]; {
	case b == nil || b.identity != is:
		v.fail("shows %#x as %+v, which this match has never had: %v", id, is, b)
	case b.seenAt < sure:
		v.fail("shows a ghost at the age %d: %v", v.ago(0).age, b)
	case !v.informed(b, b.changedAt):
	case state != b.condition:
		v.fail("shows %+v at the age %d, of %v", state, v.ago(0).age, b)
	case !predicted && v.informed(b, b.movedAt) && !near(place, b.place, gridM):
		v.fail("shows at %v at the age %d what stands still: %v", place, v.ago(0).age, b)
	}
}

// informed reports whether a change to a body, at an age, has had time to be drawn. Updates wait for room in a
// snapshot, which frees up only while acks get through.
func (v *visit) informed(b *body, age int) bool {
	wait := dueSnapshots
	if !b.id.IsPlayer() {
		wait += v.snapshotsPerEntity() * len(v.matches[0].present)
	}
	then := v.ago(wait)
	return age < then.age && then.at > v.person.outages.lastEnded()
}

// snapshotsPerEntity is how long an entity may wait for each other one. They are repeated until they are
// acknowledged, and a low budget may have room for only one at a time.
func (v *visit) snapshotsPerEntity() int {
	if v.server.DownKbps(v.id) >= 2*budget.MinKbps {
		return 1
	}
	return 3 + int(v.Stats().RoundTrip/sim.Duration(snapshot.Interval))
}

func (v *visit) checkNoneMissing(shown map[sim.ID]bool) {
	t := v.matches[0]
	if t != v.r.server.truth() || !v.seated {
		return
	}
	for _, b := range t.present {
		if since, due := v.dueSince[b]; due && v.informed(b, since) {
			if !shown[b.id] {
				v.fail("lacks at the age %d what has been due since %d: %v", v.ago(0).age, since, b)
			}
			v.r.counts["due and shown"]++
		}
	}
}

// checkPath requires an interpolated player to be drawn near where they have lately been.
func (v *visit) checkPath(o *client.Other, sure int) {
	t := v.matches[0]
	for age := v.ago(0).age; age >= max(sure-sim.HistoryFrames, 0); age-- {
		p, was := t.player(o.ID, age), t.player(o.ID, age-1)
		if p == nil {
			continue
		}
		leapM := float32(0)
		if was != nil && (was.Vehicle != p.Vehicle || was.Alive() && !p.Alive()) { // they are drawn on the way to or from a seat, in which they may have died at once
			leapM = p.Feet.Sub(was.Feet).Length()
		}
		if near(p.Feet, o.Feet, strayM+leapM/2) {
			return
		}
	}
	v.fail("shows %#x at %v at the age %d, where they have not been: %v", o.ID, o.Feet, v.ago(0).age, t.bodies[o.ID])
}

func (b *body) String() string {
	if b == nil {
		return "nothing"
	}
	return fmt.Sprintf("%#x, %+v %+v since %d, at %v since %d, there until %d", b.id, b.identity, b.condition, b.changedAt, b.place, b.movedAt, b.seenAt)
}
