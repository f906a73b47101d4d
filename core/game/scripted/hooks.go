package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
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
	g.bindWoundHooks()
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
			spent, ok := w.call(h.mechanic, h.function, p.Words[:], handle(w.own), script.Vector3(InLevel(p.Level(), muzzle.From)), script.Vector3(muzzle.Direction))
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
