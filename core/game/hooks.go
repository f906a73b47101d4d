package game

import (
	"slices"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// OnPlayer runs a hook for each player at a point. At BeforeMove and AfterMove it runs on workers, so it may change
// only its own player, and reaches others through queries and effects.
func (g *Game) OnPlayer(point sim.Point, hook func(*Player)) {
	if g.accepts("a player", point, Spawned, Teleported, BeforeMove, AfterMove, AfterWeapons, Died) {
		g.hooks.Player[point] = append(g.hooks.Player[point], hook)
	}
}

// OnEntity runs a hook for each entity of a kind, at BeforeMove or Died. Clients run it too if the kind is predicted.
func (g *Game) OnEntity(kind Kind, point sim.Point, hook func(*Entity)) {
	if g.accepts("an entity", point, BeforeMove, Died) && g.owns(kind) {
		hooks := &g.hooks.Entity[kind.number][point]
		*hooks = append(*hooks, hook)
	}
}

// OnMatch runs a hook once in each tick, at BeforeMove or AfterWeapons, on the server alone.
func (g *Game) OnMatch(point sim.Point, hook func(*Step)) {
	if g.accepts("the match", point, BeforeMove, AfterWeapons) {
		g.hooks.Match[point] = append(g.hooks.Match[point], hook)
	}
}

// OnTrigger runs a hook in each tick for each of the map's triggers that a living player is in, and once when they have
// left it. It comes after the point AfterWeapons, and is predicted.
func (g *Game) OnTrigger(hook func(*Player, sim.TriggerContact)) {
	g.change()
	g.hooks.Trigger = append(g.hooks.Trigger, hook)
}

// OnDamage runs a hook for each damage that the rule of friendly fire lets through, on the server alone. The hook may
// change the Amount. Its events and effects are those of the target.
func (g *Game) OnDamage(hook func(*Step, *Damage)) {
	g.change()
	g.hooks.Damage = append(g.hooks.Damage, hook)
}

// OnWound runs a hook for each damage that a player is about to take, after OnDamage and the mode have had their say,
// on the server alone. The hook may only lower the Amount, as to keep the player alive. Its events and effects are
// those of that player.
func (g *Game) OnWound(hook func(*Step, *Damage)) {
	g.change()
	g.hooks.Wound = append(g.hooks.Wound, hook)
}

// OnKillCredit asks, when a player dies or leaves the match, whether their kill has been promised to someone, who then
// gets it in place of the last attacker. A crew's kills still go to another player who destroys their vehicle. credit
// reads the player's state and changes nothing. Its weapon is as that of a Damage. Of several that name an attacker,
// the last counts.
func (g *Game) OnKillCredit(credit func(*sim.Player) (attacker sim.ID, weapon uint8)) {
	g.change()
	earlier := g.hooks.KillCredit
	g.hooks.KillCredit = func(p *sim.Player) (sim.ID, uint8) {
		if attacker, weapon := credit(p); attacker != 0 || earlier == nil {
			return attacker, weapon
		}
		return earlier(p)
	}
}

// OnFire takes over the rules' weapons that claims accepts. The engine still runs their trigger, rate, ammunition and
// reloading, but calls fire in place of a bullet or a projectile. fire reports whether the round is spent. Of several
// hooks that claim a weapon, the last has it.
func (g *Game) OnFire(claims func(*rules.Weapon) bool, fire func(*Player, sim.Muzzle) (spent bool)) {
	g.change()
	g.weapons = append(g.weapons, weaponHook{claims, fire})
}

func (g *Game) accepts(what string, point sim.Point, points ...sim.Point) bool {
	g.change()
	if !slices.Contains(points, point) {
		g.fail("a hook for %s can run only at one of %v", what, points)
		return false
	}
	return true
}
