package library_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
)

var ahead = geom.V(0, 0, -3)

// walkIn walks forward until a signal comes.
func (p *played) walkIn(id sim.ID, signal string) {
	p.t.Helper()
	p.Input(id).Forward = sim.MaxAxis
	for range 2 * second {
		if p.count(p.Run(1), signal) > 0 {
			return
		}
	}
	p.t.Fatalf("no %s came", signal)
}

func (p *played) land(id sim.ID) (highestM float32) {
	for range 10 * second {
		p.Run(1)
		highestM = max(highestM, p.Player(id).Feet.Y)
		if p.Player(id).Grounded {
			break
		}
	}
	return highestM
}

func TestEachPadHasItsOwnSpeedAndItsLandingDoesNoHarm(t *testing.T) {
	named := level.Trigger{Name: "JumpPad2", Block: level.Block{Center: geom.V(10, 0.5, -3), Half: geom.V(1, 0.5, 1)}}
	m := withTriggers(placed("jump_pad", ahead, number("speed", 24)), named).play(t, "jump_pad")
	for x, heightM := range map[float32]float32{0: 16, 10: 4} {
		id := m.Add(sim.TeamA, geom.V(x, 0, 0))
		m.walkIn(id, "jump_pad.launched")
		within(t, "the height", m.land(id), heightM-0.3, heightM)
		equal(t, "the health", m.health(id), 100)
	}
}

func TestAPadWithATargetLandsThereHoweverThePlayerSteers(t *testing.T) {
	target := geom.V(20, 6, -15)
	s := withTriggers(placed("jump_pad", ahead, point("target", target)))
	s.boxes = []geom.Box{{Min: geom.V(18, 5, -17), Max: geom.V(22, 6, -13)}}
	m := s.play(t, "jump_pad")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.walkIn(id, "jump_pad.launched")
	within(t, "the top of the arc", m.land(id), 7.95, 8.05)
	within(t, "how far from the target", m.Player(id).Feet.Sub(target).Length(), 0, 0.4)
}

func TestTwoTeleportersLeadToEachOther(t *testing.T) {
	far := geom.V(50, 0, 0)
	m := withTriggers(placed("teleporter", ahead, point("exit", far), number("exit_yaw", 1.5707964)),
		placed("teleporter", far, point("exit", ahead))).play(t, "teleporter")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.walkIn(id, "teleporter.teleported")
	equal(t, "where", m.Player(id).Feet, far)
	equal(t, "facing", m.Player(id).SpawnYaw, geom.QuarterTurn)
	within(t, "the speed along the new way", m.Player(id).Velocity.X, -4.51, -4.49)
	m.Input(id).Forward = 0
	equal(t, "teleports of one who has arrived", m.count(m.Run(second), "teleporter.teleported"), 0)
	m.teleport(id, far.Add(geom.V(0, 0, 3)))
	m.walkIn(id, "teleporter.teleported")
	equal(t, "where", m.Player(id).Feet, ahead)
}

func TestAZoneDealsItsDamageToAllButItsTeam(t *testing.T) {
	pit := level.Value{Name: "kills", Kind: level.BoolValue, Number: 1}
	m := withTriggers(placed("damage_zone", geom.Vec3{}, number("damage_per_second", 2.5), number("spared_team", 2)),
		placed("damage_zone", ahead, pit)).play(t, "damage_zone", "downed")
	hurt, spared := m.Add(sim.TeamA, geom.V(-0.5, 0, 0)), m.Add(sim.TeamB, geom.V(0.5, 0, 0))
	before := m.health(hurt)
	m.Run(10 * second)
	equal(t, "the damage of 10 s", before-m.health(hurt), 25)
	equal(t, "the health of the spared", m.health(spared), 100)
	m.teleport(spared, ahead)
	m.Run(1)
	equal(t, "alive in a pit", m.Player(spared).Alive(), false)
}

func TestAHealthPickupWaitsForOneWhoNeedsItAndComesBack(t *testing.T) {
	m := withTriggers(placed("pickup", geom.Vec3{}, number("amount", 25), number("respawn_time", 2))).play(t, "pickup")
	id := m.Add(sim.TeamA, geom.Vec3{})
	equal(t, "taken at full health", m.count(m.Run(second), "pickup.taken"), 0)
	m.hurt(id, 80)
	m.Run(2 * second)
	equal(t, "the health within the wait", m.health(id), 45)
	m.Run(1)
	equal(t, "the health after it", m.health(id), 70)
}

func TestPickupsGiveAmmunitionAndWeapons(t *testing.T) {
	weapon := level.Value{Name: "weapon", Kind: level.TextValue, Text: "sniper_rifle"}
	m := withTriggers(placed("pickup", geom.Vec3{}, number("kind", 1), number("amount", 10), number("respawn_time", 0)),
		placed("pickup", ahead, number("kind", 2), weapon, number("respawn_time", 1))).play(t, "pickup")
	id := m.Add(sim.TeamA, geom.Vec3{})
	equal(t, "taken with full pouches", m.count(m.Run(second), "pickup.taken"), 0)
	m.Commands = append(m.Commands, sim.Command{Kind: sim.Load, Player: id, Value: 30, Amount: 100})
	m.Run(5 * second)
	equal(t, "the spare rounds", m.Player(id).Spare[0], 124)

	m.teleport(id, ahead)
	equal(t, "weapons taken", m.count(m.Run(3*second), "pickup.taken"), 1)
	slot := len(m.World.Rules().Loadouts[0].Weapons)
	equal(t, "the first empty slot", m.World.WeaponIn(m.Player(id), slot).Name, "sniper_rifle")
}

func TestAMapSaysWhichMechanicsItNeeds(t *testing.T) {
	named := level.Trigger{Name: "Damage Zone 2", Block: level.Block{Half: geom.V(1, 1, 1)}}
	misnamed := placed("teleporter", ahead)
	misnamed.Name = "Pickup"
	l := withTriggers(placed("jump_pad", ahead), placed("jump_pad", ahead), misnamed, named, placed("other", ahead)).level(t)
	equal(t, "the mechanics", strings.Join(library.ForLevel(l), " "), "jump_pad teleporter damage_zone")
}

func TestScriptsSeeALevelFarFromTheOriginWhereItIs(t *testing.T) {
	s := withTriggers(placed("teleporter", ahead, point("exit", geom.V(50, 0, 0))))
	s.origin = geom.Vec3d{X: 20_000}
	s.boxes = []geom.Box{wall(5, 1, 1)}
	s.own = gd("gps.gd", `extends SalientMechanic
var x: float = 0.0
func _after_move(player: SalientPlayer, _delta: float) -> void:
	x = raycast(player.center, Vector3.DOWN * 5.0).position.x
`)
	m := s.play(t, "teleporter", "vault")
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.walkIn(id, "teleporter.teleported")
	m.Run(1)
	equal(t, "where the map has the player", m.Player(id).Feet.X, 50)
	equal(t, "where the script has them", m.number(id, "gps.x"), 20_050)
	m.teleport(id, geom.V(40, 0, -3))
	equal(t, "vaults", m.count(m.climb(id), "vault.vaulted"), 1)
}

func TestAWeaponPickupFillsAWeaponThatHasNoSpareRounds(t *testing.T) {
	weapon := level.Value{Name: "weapon", Kind: level.TextValue, Text: "rifle"}
	s := withTriggers(placed("pickup", geom.Vec3{}, number("kind", 2), weapon))
	s.rules = "[weapons.rifle]\nspare_rounds = 0"
	m := s.play(t, "pickup")
	id := m.Add(sim.TeamA, geom.Vec3{})
	equal(t, "taken with a full magazine", m.count(m.Run(second), "pickup.taken"), 0)
	m.Commands = append(m.Commands, sim.Command{Kind: sim.Load, Player: id})
	equal(t, "taken with an empty one", m.count(m.Run(second), "pickup.taken"), 1)
	equal(t, "the rounds", m.Player(id).Rounds[0], 30)
}

func TestAPickupComesBackWhenTheTicksWrap(t *testing.T) {
	m := withTriggers(placed("pickup", geom.Vec3{}, number("respawn_time", 2))).play(t, "pickup")
	m.Frame = m.World.NewFrame(sim.Tick(0).Add(-second))
	id := m.Add(sim.TeamA, geom.Vec3{})
	m.hurt(id, 99)
	m.Run(3 * second)
	equal(t, "the health after two pickups", m.health(id), 100)
}
