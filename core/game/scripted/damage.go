package scripted

import (
	"math"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// This file binds the hooks for damage, and keeps who has been promised a player's kill.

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

// hasWoundHooks reports whether a mechanic hears of damage that is final, and so could promise a kill.
func (g *Game) hasWoundHooks() bool {
	return g.hooks(playerMechanic, "_on_lethal_damage") != nil || g.hooks(playerMechanic, "_on_hurt") != nil
}

func (g *Game) bindWoundHooks() {
	if !g.hasWoundHooks() {
		return
	}
	lethal, hurt := g.hooks(playerMechanic, "_on_lethal_damage"), g.hooks(playerMechanic, "_on_hurt")
	g.Game.OnWound(func(s *game.Step, d *game.Damage) {
		w := g.begin(s)
		w.own, w.player = d.Target, s.FindPlayer(d.Target)
		w.wound = d
		call := func(h hook) (script.Value, bool) {
			return w.call(h.mechanic, h.function, w.player.Words[:], handle(d.Target), playerHandle(d.Actor),
				script.Int(int64(d.Amount)), script.Int(int64(d.Zone)), causeValue(d.Cause))
		}
		for _, h := range lethal {
			if d.Amount < int(w.player.Health) {
				break
			}
			if survives, ok := call(h); ok && survives.Bool() {
				d.Amount = int(w.player.Health) - 1
			}
		}
		for _, h := range hurt {
			call(h)
		}
		w.end()
	})
	g.Game.OnKillCredit(func(p *sim.Player) (sim.ID, uint8) {
		credit := p.Words[g.creditWord]
		return sim.ID(credit &^ creditWeaponMask), uint8(credit & creditWeaponMask / sim.MaxPlayers)
	})
}

// A promise of a kill is one word: the attacker's id, with the weapon in these bits, which no player's slot reaches.
const creditWeaponMask = 1<<16 - sim.MaxPlayers

func creditMethods() []script.Method {
	return []script.Method{
		{
			Name: "hold_kill_credit", Only: script.Mechanic, Func: holdKillCredit,
			Doc: "In _on_hurt() or _on_lethal_damage(), promises this player's kill to the attacker, with their weapon, however " +
				"the player then dies or if they leave, unless another player destroys their vehicle. " +
				"It does nothing if no other player dealt the damage.",
		},
		{
			Name: "release_kill_credit", Only: script.Mechanic, Doc: "Takes back what hold_kill_credit() has promised.",
			Func: func(c *script.Call) {
				if p, g := ownPlayer(c), workerOf(c).scripts; g.creditWord != 0 {
					p.Words[g.creditWord] = 0
				}
			},
		},
	}
}

func holdKillCredit(c *script.Call) {
	p, w := ownPlayer(c), workerOf(c)
	if w.wound == nil {
		c.Fail("hold_kill_credit() needs a damage; call it in _on_hurt() or _on_lethal_damage()")
	}
	if attacker := w.wound.Actor; attacker != 0 && attacker != w.own {
		p.Words[w.scripts.creditWord] = uint32(attacker) | uint32(w.wound.Weapon)*sim.MaxPlayers
	}
}
