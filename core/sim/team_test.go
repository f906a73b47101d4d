package sim_test

import (
	"testing"

	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

func TestEveryTeamCanShootEveryOtherAndOnlySoloItself(t *testing.T) {
	m := gametest.New(t, nil)
	shooter, target := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamA, v(0, 0, -3))
	for a := sim.TeamA; a <= sim.Solo; a++ {
		for b := sim.TeamA; b <= sim.Solo; b++ {
			m.Commands = []sim.Command{
				{Kind: sim.Enlist, Player: shooter, Team: a}, {Kind: sim.Spawn, Player: shooter},
				{Kind: sim.Enlist, Player: target, Team: b}, {Kind: sim.Spawn, Player: target, Feet: v(0, 0, -3)},
			}
			m.Input(shooter).Pitch = geom.Degrees(-8)
			m.Run(2)
			if hit := count(m.Press(shooter, sim.Fire), sim.Hit) == 1; hit != (a != b || a == sim.Solo) {
				t.Errorf("team %d hits team %d: %v", a, b, hit)
			}
		}
	}
}

func TestCommandsHealPushArmAndSupplyAPlayer(t *testing.T) {
	m := gametest.New(t, nil)
	me, target := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamB, v(0, 0, -3))
	sniper := rules.Index(m.World.Rules().Weapons, "sniper_rifle")
	m.Commands = []sim.Command{{Kind: sim.Damage, Entity: me, Amount: 50}, {Kind: sim.Give, Player: me, Slot: 5, Variant: uint8(sniper)}}
	for slot := range uint8(rules.MaxSlots) {
		m.Commands = append(m.Commands, sim.Command{Kind: sim.Give, Player: me, Slot: slot, Variant: sim.NoWeapon})
	}
	m.Run(120)
	if p := m.Player(me); p.Slot != 5 || m.World.Weapon(p).Name != "sniper_rifle" || m.World.WeaponIn(p, 0) != nil {
		t.Fatalf("%+v", *p)
	}
	m.Input(me).Pitch = geom.Degrees(-8)
	if hit := first(m.Press(me, sim.Fire), sim.Hit); hit.Target != target || hit.Cause != sim.ByBullet || int(hit.Weapon) != sniper+1 {
		t.Errorf("%+v", hit)
	}

	m.Player(me).Spare[5] = 0
	m.Commands = []sim.Command{
		{Kind: sim.Heal, Entity: me, Amount: 500}, {Kind: sim.Supply, Player: me, Slot: 5, Amount: 60000}, {Kind: sim.Push, Entity: me, Velocity: v(0, 6, 0)},
	}
	m.Run(10)
	if p := m.Player(me); p.Health != 100 || int(p.Spare[5]) != m.World.Weapon(p).SpareRounds || p.Feet.Y < 0.5 {
		t.Errorf("%+v", *p)
	}
}
