//go:build cgo

package chaos

import (
	"bytes"
	"fmt"
	"reflect"
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport/netsim"
	"github.com/salient-net/salient/server/internal/match/budget"
)

// Once no more faults are injected, every client must converge on the server's state.

const (
	// convergenceLimit is how long convergence may take: a time-out, the reconnection after it, and then the capture of any
	// sectors that players stand in.
	convergenceLimit = 40 * time.Second
	// The two sides must agree for this long without a break. They are compared every lookEvery.
	agreement, lookEvery = time.Second, 100 * ms
)

// A prediction is a client's own player as it was first predicted for a tick.
type prediction struct {
	by   *visit
	id   sim.ID
	own  sim.Player
	tick sim.Tick
}

func (r *run) converge() {
	r.faultsOver = true
	r.tell("faults over")
	for _, p := range r.people {
		p.reroute(netsim.Conditions{Latency: p.link.Latency})
	}
	var predictions []prediction
	for since := r.now; r.now < since+agreement; {
		r.stepUntil(r.now + lookEvery)
		var difference string
		predictions, difference = r.judge(predictions)
		if difference == "" {
			difference = r.difference()
		}
		if difference != "" {
			since = r.now
			if r.now > faultPeriod+convergenceLimit {
				r.fail("there is still no agreement: %s", difference)
			}
		}
		for _, v := range r.open() {
			if own, tick := v.Predicted(); v.State() == client.Playing && !r.jostled(&own) {
				predictions = append(predictions, prediction{v, v.ID(), own, tick})
			}
		}
	}
	for _, v := range r.open() {
		r.counts["clients converged"]++
		for _, b := range v.Blobs() {
			r.countIf(b.State == client.BlobFetched, "blobs fetched")
		}
	}
	r.counts["seconds"] += int(r.now / time.Second)
}

// jostled reports whether a player may be touching another's vehicle that has not come to rest. A client knows
// such a vehicle's position only to a centimetre, and does not know its driver's inputs.
func (r *run) jostled(p *sim.Player) bool {
	const reachM = 5
	return slices.ContainsFunc(r.server.History().Newest().Entities, func(e sim.Entity) bool {
		return e.Kind == sim.Vehicle && !e.Resting && e.ID != p.Vehicle && near(e.Position, p.Feet, reachM)
	})
}

// judge compares the predictions whose ticks the server has run, and returns the others.
func (r *run) judge(predictions []prediction) (_ []prediction, difference string) {
	t := r.server.truth()
	return slices.DeleteFunc(predictions, func(f prediction) bool {
		age := t.age(f.tick)
		if truth := t.player(f.id, age); age <= t.now() && (truth == nil || *truth != f.own) {
			difference = fmt.Sprintf("%s predicted\n%+v\nfor the age %d, and the server had\n%+v", f.by.name, f.own, age, truth)
		}
		r.countIf(age <= t.now(), "predictions judged")
		return age <= t.now()
	}), difference
}

// difference returns the first point on which the two sides do not agree now, if any.
func (r *run) difference() string {
	for _, p := range r.server.Players() {
		if !p.Bot && r.named(p.Name).closed {
			return fmt.Sprintf("the server still has %s, who has gone", p.Name)
		}
	}
	for _, p := range r.people {
		// The seat may be taken by a connection of their own that had no rejoin key.
		if len(p.visits) == 0 && r.server.Counters().Players < r.maxPlayers {
			return p.name + " is not in"
		}
	}
	for _, v := range r.open() {
		if difference := v.difference(); difference != "" {
			return v.name + " " + difference
		}
	}
	return ""
}

func (v *visit) difference() string {
	s, t := v.r.server, v.r.server.truth()
	_, predicted := v.Predicted()
	switch owed := slices.IndexFunc(v.owed, func(i item) bool { return !i.optional }); {
	case v.State() != client.Playing || !v.seated || v.ID() != v.id:
		return fmt.Sprintf("is not playing, but in the state %d", v.State())
	case t.age(predicted) < t.now():
		return "runs behind the server"
	case owed >= 0:
		return fmt.Sprintf("has not got the %q %+v", eventNames[v.owed[owed].kind], v.owed[owed].fact)
	case len(v.letters) > 0:
		return fmt.Sprintf("has not got the messages %v", v.letters)
	case len(v.chats)+len(v.games) > 0:
		return fmt.Sprintf("sent %.20q and %.20q, which the server has not got", v.chats, v.games)
	case len(v.open) > 0:
		return fmt.Sprintf("has no verdict on the effects %v", v.open)
	case v.shots != len(t.shots[v.id]):
		return fmt.Sprintf("has shown %d of its %d bullets", v.shots, len(t.shots[v.id]))
	}

	var roster []client.Member
	for _, m := range s.Roster() {
		roster = append(roster, client.Member(m))
	}
	if !slices.Equal(v.Roster(), roster) {
		return fmt.Sprintf("has the roster\n%+v\nand the server\n%+v", v.Roster(), roster)
	}
	got, want := *v.Match(), s.State()
	if (got.LeftS == 0) == (want.LeftS == 0) && got.LeftS >= want.LeftS { // the client's clock is as of the last state message
		got.LeftS = want.LeftS
	}
	for i := range want.Teams.Count() { // a client is also sent the names that the server has left to their defaults
		want.TeamNames[i] = want.TeamName(sim.TeamA + sim.Team(i))
	}
	if !reflect.DeepEqual(got, want) {
		return fmt.Sprintf("has the match as %+v, and the server as %+v", got, want)
	}
	// Relayed inputs come before blobs, and may take all that the lowest budget leaves.
	crowdedOut := v.Others() == client.Predicted && s.downKbps == budget.MinKbps
	for _, b := range v.Blobs() {
		if waits := b.State == client.BlobOffered || b.State == client.BlobFetching && crowdedOut; !waits && !bytes.Equal(b.Data, blob(b.Name)) {
			return fmt.Sprintf("has %d of the %d bytes of the blob %q: %v", b.ReceivedBytes, b.TotalBytes, b.Name, b.Err)
		}
	}
	return v.differenceInView(v.View(v.person.clock()))
}

// guessed reports whether the client lacks the data to predict a body exactly: it touches a vehicle, whose position the
// client has only to a centimetre, or something that the client is not sent.
func (v *visit) guessed(view *client.View, id sim.ID) bool {
	t, f := v.r.server.truth(), v.r.server.History().Newest()
	reachM := func(of sim.ID) float32 {
		if e := f.Entity(of); e != nil {
			box := t.world.Bounds(e)
			return box.Max.Sub(box.Min).Length() / 2
		}
		return 1
	}
	return v.Others() == client.Predicted && slices.ContainsFunc(t.present, func(b *body) bool {
		known := b.id == v.id || view.Entity(b.id) != nil || slices.ContainsFunc(view.Others, func(o client.Other) bool { return o.ID == b.id })
		return b.id != id && (b.kind == sim.Vehicle || !known) && near(b.place, t.bodies[id].place, reachM(id)+reachM(b.id))
	})
}

// risesWhereShown reports whether a player who lacks the room to rise has it at the place where they are
// predicted, which a client has only to a centimetre.
func (v *visit) risesWhereShown(o *client.Other) bool {
	s := v.r.server
	if v.Others() != client.Predicted {
		return false
	}
	var moved, next sim.Frame
	moved.CopyFrom(s.History().Newest())
	p := moved.Player(o.ID)
	p.Feet = o.Feet
	inputs := make([]sim.Input, s.maxPlayers)
	inputs[o.ID.Slot()] = sim.Input{Buttons: p.Held, Yaw: p.Yaw, Pitch: p.Pitch, Slot: p.Slot}
	world, err := s.game.NewWorld(s.truth().world.Level(), s.rules, 1)
	s.must(err)
	defer world.Close()
	world.Advance(&next, &moved, inputs, nil)
	return next.Player(o.ID).Stance == o.Stance
}

func (v *visit) differenceInView(view *client.View) string {
	t, f := v.r.server.truth(), v.r.server.History().Newest()
	still := func(id sim.ID) bool { return t.bodies[id].movedAt < t.now()-3*sim.TickRate/4 }
	misplaced := func(id sim.ID, at geom.Vec3, posed bool) bool {
		place := t.bodies[id].place
		return still(id) && (!near(place, at, strayM) || (!posed || !near(place, at, gridM)) && !v.guessed(view, id))
	}
	shown := map[sim.ID]bool{}
	for _, o := range view.Others {
		p := f.Player(o.ID)
		shown[o.ID] = true
		if p == nil || p.Team != o.Team || p.Alive() != o.Alive || p.Vehicle != o.Vehicle ||
			misplaced(o.ID, o.Feet, p.Stance == o.Stance || v.risesWhereShown(&o)) {
			return fmt.Sprintf("shows\n%+v\nand the server has\n%+v", o, p)
		}
	}
	for _, e := range view.Entities {
		truth := f.Entity(e.ID)
		shown[e.ID] = true
		if truth == nil || truth.Health != e.Health || truth.Seats != e.Seats || truth.Team != e.Team ||
			e.Kind != sim.Mover && misplaced(e.ID, e.Position, true) ||
			e.Kind == sim.Mover && t.world.Level().Fixtures().Movers[e.Fixture].PauseS == 0 && (truth.Open != e.Open || truth.Progress != e.Progress) {
			return fmt.Sprintf("shows\n%+v\nand the server has\n%+v", e, truth)
		}
	}
	for _, b := range t.present {
		if _, due := v.dueSince[b]; due && !shown[b.id] {
			return fmt.Sprintf("lacks %v", b)
		}
		marked := slices.IndexFunc(view.Markers, func(m client.Marker) bool { return m.ID == b.id })
		// A teammate who is in view is marked where they are drawn, even if that position is extrapolated.
		if b.id.IsPlayer() && b.id != v.id && b.team.Allied(v.team) &&
			(marked < 0 || still(b.id) && !near(view.Markers[marked].Feet, b.place, 1) && (!shown[b.id] || !v.guessed(view, b.id))) {
			return fmt.Sprintf("has the markers %+v, and a teammate is %v", view.Markers, b)
		}
	}
	return ""
}
