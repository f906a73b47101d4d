package scripted

import (
	"math"
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// delta is the length of a tick, as scripts get it.
var delta = script.Float(1.0 / sim.TickRate)

// A hook is a mechanic's override of one function.
type hook struct {
	*mechanic
	function *script.Function
}

// hooks returns the overrides of a function of a base class, in the order of the mechanics.
func (g *Game) hooks(base, name string) (hooks []hook) {
	for _, m := range g.mechanics {
		if f := m.Hook(name); f != nil && m.Base() == base {
			hooks = append(hooks, hook{m, f})
		}
	}
	return hooks
}

func (g *Game) bindHooks() {
	if g.Game.Err() != nil {
		return
	}
	g.bindMoveHooks()
	g.bindPlayerHooks()
	g.bindMatchHooks()
	g.bindEntityHooks()
	g.bindTriggerHooks()
	g.bindDamageHooks()
}

// bindMoveHooks binds the two that run on workers. If a game has both, each takes half of a tick's steps off the load.
func (g *Game) bindMoveHooks() {
	before, after := g.hooks(playerMechanic, "_before_move"), g.hooks(playerMechanic, "_after_move")
	allowedSteps := int64(playerSteps)
	if before != nil && after != nil {
		allowedSteps /= 2
	}
	bind := func(point sim.Point, hooks []hook) {
		if hooks == nil {
			return
		}
		g.Game.OnPlayer(point, func(p *game.Player) {
			w := g.beginPlayer(p)
			w.callOnWorker(hooks, allowedSteps)
			w.end()
		})
	}
	bind(game.BeforeMove, before)
	bind(game.AfterMove, after)
}

// onPlayer calls run for each override of a function, at a point.
func (g *Game) onPlayer(point sim.Point, name string, run func(w *worker, h hook, p *game.Player)) {
	hooks := g.hooks(playerMechanic, name)
	if hooks == nil {
		return
	}
	g.Game.OnPlayer(point, func(p *game.Player) {
		w := g.beginPlayer(p)
		for _, h := range hooks {
			run(w, h, p)
		}
		w.end()
	})
}

func (g *Game) bindPlayerHooks() {
	plain := func(w *worker, h hook, p *game.Player) { w.call(h.mechanic, h.function, p.Words[:], handle(w.own)) }
	g.onPlayer(game.Spawned, "_on_spawned", plain)
	g.onPlayer(game.Teleported, "_on_teleported", plain)
	g.onPlayer(game.AfterWeapons, "_after_weapons", func(w *worker, h hook, p *game.Player) {
		w.call(h.mechanic, h.function, p.Words[:], handle(w.own), delta)
	})
	g.onPlayer(game.Died, "_on_died", func(w *worker, h hook, p *game.Player) {
		w.call(h.mechanic, h.function, p.Words[:], handle(w.own), playerHandle(p.Attacker))
	})
	for _, h := range g.hooks(playerMechanic, "_on_fire") {
		claims := func(weapon *rules.Weapon) bool { return slices.Contains(h.weapons, weapon.Name) }
		g.Game.OnFire(claims, func(p *game.Player, muzzle sim.Muzzle) bool {
			w := g.beginPlayer(p)
			spent, ok := w.call(h.mechanic, h.function, p.Words[:], handle(w.own), script.Vector3(muzzle.From), script.Vector3(muzzle.Direction))
			w.end()
			return ok && spent.Bool()
		})
	}
}

func (g *Game) bindMatchHooks() {
	for _, point := range []struct {
		point sim.Point
		name  string
	}{{game.BeforeMove, "_before_move"}, {game.AfterWeapons, "_after_weapons"}} {
		hooks := g.hooks(matchMechanic, point.name)
		if hooks == nil {
			continue
		}
		g.Game.OnMatch(point.point, func(s *game.Step) {
			w := g.begin(s)
			for _, h := range hooks {
				w.call(h.mechanic, h.function, s.MatchWords()[:], delta)
			}
			w.end()
		})
	}
}

func (g *Game) onEntity(point sim.Point, h hook, run func(w *worker, e *game.Entity)) {
	g.Game.OnEntity(h.kind, point, func(e *game.Entity) {
		w := g.begin(&e.Step)
		w.own, w.entity = e.ID, e.Entity
		run(w, e)
		w.end()
	})
}

func (g *Game) bindEntityHooks() {
	for _, h := range g.hooks(entityMechanic, "_on_tick") {
		g.onEntity(game.BeforeMove, h, func(w *worker, e *game.Entity) {
			w.call(h.mechanic, h.function, e.Words[:], handle(e.ID), delta)
		})
	}
	for _, h := range g.hooks(entityMechanic, "_on_died") {
		g.onEntity(game.Died, h, func(w *worker, e *game.Entity) {
			w.call(h.mechanic, h.function, e.Words[:], handle(e.ID), playerHandle(e.Attacker))
		})
	}
	for _, h := range g.hooks(triggerMechanic, "_on_tick") {
		g.onEntity(game.BeforeMove, h, func(w *worker, e *game.Entity) {
			// One that a mode has placed, or that a server has made up, belongs to no trigger.
			if number := e.Words[h.word+h.words]; number-1 < uint32(len(w.runtime.triggers)) {
				w.trigger = int(number - 1)
				w.call(h.mechanic, h.function, e.Words[:], delta)
			}
		})
	}
}

func (g *Game) bindTriggerHooks() {
	var entered, inside, left [MaxMechanics]*script.Function
	found := false
	for _, m := range g.mechanics {
		if m.Base() == triggerMechanic {
			entered[m.index], inside[m.index] = m.Hook("_on_entered"), m.Hook("_on_inside")
			left[m.index], found = m.Hook("_on_left"), true
		}
	}
	if !found {
		return
	}
	g.Game.OnMatch(game.BeforeMove, g.placeTriggerEntities)
	g.Game.OnTrigger(func(p *game.Player, contact sim.TriggerContact) {
		for _, m := range g.runtime.Of(p).triggers[contact.Index] {
			w := g.beginPlayer(p)
			w.trigger = contact.Index
			words, ok := w.triggerWords(m, contact.Index)
			if f := entered[m.index]; ok && f != nil && contact.Entered {
				w.call(m, f, words, handle(w.own))
			}
			if f := inside[m.index]; ok && f != nil && !contact.Left {
				w.call(m, f, words, handle(w.own), delta)
			}
			if f := left[m.index]; ok && f != nil && contact.Left {
				w.call(m, f, words, handle(w.own))
			}
			w.end()
		}
	})
}

// placeTriggerEntities gives the triggers their entities, in the first tick of a match.
func (g *Game) placeTriggerEntities(s *game.Step) {
	placed := &s.MatchWords()[g.placedWord]
	if *placed != 0 {
		return
	}
	*placed = 1
	for i, mechanics := range g.runtime.Of(s).triggers {
		trigger := &s.Level().Fixtures().Triggers[i]
		for _, m := range mechanics {
			if m.kind.Number() != 0 && s.EffectsLeft() > 0 {
				m.kind.Spawn(s, trigger.Center.Raised(-smallestM/2), trigger.Yaw).Words[m.word+m.words] = uint32(i + 1)
			}
		}
	}
}

// triggerWords returns those of a trigger's entity. There is none before the first tick ends, nor in a prediction that
// is far from it.
func (w *worker) triggerWords(m *mechanic, trigger int) ([]uint32, bool) {
	if m.kind.Number() == 0 {
		return nil, true
	}
	guess := &w.entityOf[m.index][trigger]
	isIt := func(id sim.ID) bool {
		e := w.step.FindEntity(id)
		return e != nil && e.Kind == m.kind.Number() && e.Words[m.word+m.words] == uint32(trigger+1)
	}
	if !isIt(*guess) {
		all := w.step.Entities(m.kind.Number())
		at := slices.IndexFunc(all, isIt)
		if at < 0 {
			return nil, false
		}
		*guess = all[at]
	}
	return w.step.FindEntity(*guess).Words[:], true
}

func (g *Game) bindDamageHooks() {
	dealing, taking := g.hooks(playerMechanic, "_on_deal_damage"), g.hooks(playerMechanic, "_on_damage")
	var ofKind [decl.MaxKinds]hook
	entities := g.hooks(entityMechanic, "_on_damage")
	for _, h := range entities {
		ofKind[h.kind.Number()] = h
	}
	if dealing == nil && taking == nil && entities == nil {
		return
	}
	g.Game.OnDamage(func(s *game.Step, d *game.Damage) {
		w := g.begin(s)
		w.playerDamage(dealing, d, d.Actor, d.Target)
		w.playerDamage(taking, d, d.Target, d.Actor)
		if e := s.FindEntity(d.Target); e != nil && ofKind[e.Kind].function != nil && d.Amount > 0 {
			h := ofKind[e.Kind]
			w.own, w.entity = e.ID, e
			w.player = nil
			amount, ok := w.call(h.mechanic, h.function, e.Words[:], handle(e.ID), playerHandle(d.Actor),
				script.Int(int64(d.Amount)), causeValue(d.Cause))
			setAmount(d, amount, ok)
		}
		w.end()
	})
}

// playerDamage runs hooks for one of the two players of a damage.
func (w *worker) playerDamage(hooks []hook, d *game.Damage, own, other sim.ID) {
	if hooks == nil {
		return
	}
	w.own, w.player = own, w.step.FindPlayer(own)
	if w.player == nil {
		return
	}
	w.step.ActFor(own)
	defer w.step.ActFor(d.Target)
	for _, h := range hooks {
		if d.Amount > 0 {
			amount, ok := w.call(h.mechanic, h.function, w.player.Words[:], handle(own), playerHandle(other),
				script.Int(int64(d.Amount)), script.Int(int64(d.Zone)), causeValue(d.Cause))
			setAmount(d, amount, ok)
		}
	}
}

func setAmount(d *game.Damage, amount script.Value, ok bool) {
	if ok {
		d.Amount = within(amount.Int(), math.MaxUint16)
	}
}
