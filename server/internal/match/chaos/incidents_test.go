//go:build cgo

package chaos

import (
	"slices"
	"time"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/budget"
)

// An incident is a kind of fault or action that the schedule can hold. do returns false if it does not apply just now.
type incident struct {
	name   string
	weight int
	do     func(r *run, p *person, d dice) bool
}

// scheduled is the prefix of the names under which incidents are counted.
const scheduled = "scheduled: "

// The lengths of outages: those that every connection must survive, those around the time-out, and those beyond.
func brief(d dice) time.Duration {
	return d.between(50*ms, pick(d, 500*ms, 2*time.Second, 6*time.Second))
}
func long(d dice) time.Duration { return d.between(8*time.Second, 13*time.Second) }

var incidents = []incident{
	{"leave", 3, online(func(_ *run, v *visit, _ dice) { v.leave() })},
	{"vanish", 2, online(func(_ *run, v *visit, _ dice) { v.vanish() })},
	{"second connection", 2, online(func(_ *run, v *visit, _ dice) { v.person.connect(true) })},
	{"kick", 2, playing((*run).kick)},
	{"client stall", 4, stall(brief)},
	{"client stall, long", 1, stall(long)},
	{"scene load", 2, online(func(r *run, v *visit, d dice) { v.person.loadingUntil = r.lasting(brief(d)) })},
	{"partition up", 3, partition(brief, true, false)},
	{"partition down", 3, partition(brief, false, true)},
	{"partition both ways", 3, partition(brief, true, true)},
	{"partition, long", 2, func(r *run, p *person, d dice) bool {
		ways := 1 + d.IntN(3)
		return partition(long, ways&1 != 0, ways&2 != 0)(r, p, d)
	}},
	{"new route", 3, func(_ *run, p *person, d dice) bool {
		p.reroute(newLink(d))
		return true
	}},
	{"other way to show others", 3, online(func(r *run, v *visit, _ dice) { r.must(v.SetOthers(client.Predicted - v.Others())) })},
	{"trigger held", 8, playing(func(r *run, v *visit, d dice) {
		v.heldUntil, v.held = r.lasting(3*time.Second), client.Controls{Buttons: sim.Fire, Slot: d.IntN(3), Yaw: geom.Angle(d.Uint32()), Forward: d.signed(1)}
	})},
	{"fetch", 3, playing((*run).fetch)},
	{"chat", 16, playing((*run).chat)},
	{"message to the server", 8, playing((*run).message)},
	{"message from the server", 8, onServer((*server).announce)},
	{"server stall", 3, onServer(func(s *server, d dice) {
		length := brief(d) / 2
		if d.oneIn(12) {
			length = long(d)
		}
		s.stall(length, d.oneIn(2))
	})},
	{"map change", 2, onServer(func(s *server, d dice) { s.change(pick(d, yards()...)) })},
	{"map change after a goodbye", 1, func(r *run, p *person, d dice) bool {
		return playing((*run).chat)(r, p, d) && onServer(func(s *server, d dice) { s.change(pick(d, yards()...)) })(r, p, d)
	}},
	{"grenade", 6, onServer(func(s *server, d dice) {
		s.place(d, sim.Command{What: sim.Projectile, Variant: uint8(d.IntN(2)), Feet: somewhere(d).Raised(2), Velocity: geom.V(d.signed(9), 3, d.signed(9))})
	})},
	{"structures", 5, onServer(func(s *server, d dice) {
		for range pick(d, 1, 1, 3, 3, 20) {
			s.place(d, sim.Command{What: sim.Buildable, Feet: somewhere(d), Yaw: geom.Angle(d.Uint32())})
		}
	})},
	{"vehicle", 1, onServer(func(s *server, d dice) { s.place(d, sim.Command{What: sim.Vehicle, Feet: somewhere(d).Raised(1)}) })},
	{"removal", 4, onEntity(func(s *server, e *sim.Entity, _ dice) { s.Order(sim.Command{Kind: sim.Remove, Entity: e.ID}) })},
	{"damage", 6, onEntity(func(s *server, e *sim.Entity, d dice) {
		s.Order(sim.Command{Kind: sim.Damage, Entity: e.ID, Player: s.anyone(d).ID, Amount: pick[uint16](d, 50, 5000)})
	})},
	{"slaying", 4, onServer(func(s *server, d dice) {
		s.Order(sim.Command{Kind: sim.Damage, Entity: s.anyone(d).ID, Player: s.anyone(d).ID, Amount: 200})
	})},
	{"teleport", 4, onServer(func(s *server, d dice) {
		s.Order(sim.Command{Kind: sim.Teleport, Player: s.anyone(d).ID, Feet: somewhere(d).Raised(pick[float32](d, 0.1, 4))})
	})},
	{"lap of the entity slots", 3, onServer(func(s *server, d dice) { s.skipBirths = uint32(sim.EntitySlots - 1 - d.IntN(6)) })},
}

// upsets are the incidents that move or end a connection, and are planned apart from the others. Half of the seeds have each, and up to weight times.
var upsets = []incident{
	{"new port", 10, online(func(_ *run, v *visit, _ dice) { v.rebind(false) })},
	{"new address", 10, online(func(_ *run, v *visit, _ dice) { v.rebind(true) })},
	{"replay by a stranger", 10, online((*run).replay)},
	{"freeze past the time-out", 3, playing((*run).freeze)},
	{"restart", 1, onServer(func(s *server, d dice) { s.restart(d, (*server).stop) })},
	{"restart after a crash", 1, onServer(func(s *server, d dice) { s.restart(d, (*server).crash) })},
}

// requests are the incidents in which a player asks for something, which may or may not be there to have.
var requests = []incident{
	{"team request", 1, playing(func(r *run, v *visit, d dice) {
		if r.fillBots == 0 { // a bot that makes room changes teams in the same tick, and the ground truth has no order for that
			r.must(v.RequestTeam(sim.Team(1 + d.IntN(4))))
		}
	})},
	{"spawn request", 1, playing(func(r *run, v *visit, d dice) {
		offers := append(slices.Clone(v.SpawnOffers()), match.SpawnOffer{SpawnChoice: match.SpawnChoice{Name: "nowhere"}})
		r.must(v.RequestSpawn(client.SpawnRequest(pick(d, offers...).SpawnChoice)))
	})},
}

func (r *run) happen(e entry) {
	d := newDice(e.seed)
	if p := pick(d, r.people...); e.what.do(r, p, d) {
		r.counts[scheduled+e.what.name]++
		r.tell("%s (%s)", e.what.name, p.name)
	}
}

// lasting returns when a fault that starts now ends. None lasts beyond the period of fault injection.
func (r *run) lasting(length time.Duration) time.Duration {
	end := min(r.now+length, faultPeriod)
	r.tell("until %.3f:", end.Seconds())
	return end
}

func somewhere(d dice) geom.Vec3 { return geom.V(d.signed(halfYardM-3), 0, d.signed(halfYardM-3)) }

func online(do func(*run, *visit, dice)) func(*run, *person, dice) bool {
	return func(r *run, p *person, d dice) bool {
		applies := p.visit != nil && !p.stalled()
		if applies {
			do(r, p.visit, d)
		}
		return applies
	}
}

func playing(do func(*run, *visit, dice)) func(*run, *person, dice) bool {
	return func(r *run, p *person, d dice) bool {
		return p.visit != nil && p.visit.State() == client.Playing && online(do)(r, p, d)
	}
}

func onServer(do func(*server, dice)) func(*run, *person, dice) bool {
	return func(r *run, _ *person, d dice) bool {
		applies := r.server.ticking() && r.server.Counters().Players > 0
		if applies {
			do(r.server, d)
		}
		return applies
	}
}

func onEntity(do func(*server, *sim.Entity, dice)) func(*run, *person, dice) bool {
	return func(r *run, p *person, d dice) bool {
		all := r.server.History().Newest().Entities
		return len(all) > 0 && onServer(func(s *server, d dice) { do(s, &all[d.IntN(len(all))], d) })(r, p, d)
	}
}

func stall(length func(dice) time.Duration) func(*run, *person, dice) bool {
	return online(func(r *run, v *visit, d dice) {
		v.person.stalledUntil, v.person.asleep = r.lasting(length(d)), d.oneIn(3)
	})
}

func partition(length func(dice) time.Duration, up, down bool) func(*run, *person, dice) bool {
	return func(r *run, p *person, d dice) bool {
		end := r.lasting(length(d))
		if up {
			p.upCutUntil = end
		}
		if down {
			p.downCutUntil = end
		}
		return true
	}
}

const kickReason = "kicked by the schedule"

func (r *run) kick(v *visit, _ dice) {
	if !r.server.ticking() || v.server != r.server || r.server.Kick(v.ID(), kickReason) != nil { // the id may be from the previous match
		return
	}
	v.kicked = true
	r.server.recordRoster()
}

func (r *run) fetch(v *visit, d dice) {
	name := pick(d, blobNames...)
	if r.downKbps == budget.MinKbps { // the large blob would take minutes
		name = blobNames[0]
	}
	r.must(v.Fetch(name))
}
