package game_test

import (
	"slices"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/game/gametest"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// These are mechanics that studios commonly write. Each must stay possible with what docs/reference/game.md lists.

func find(events []sim.Event, kind sim.EventKind) sim.Event {
	if at := slices.IndexFunc(events, func(e sim.Event) bool { return e.Kind == kind }); at >= 0 {
		return events[at]
	}
	return sim.Event{}
}

func TestADoubleJumpWorksOnceInEachFlight(t *testing.T) {
	type Jumps struct{ Used bool }
	g := game.New("acme")
	jumps := game.PlayerState[Jumps](g)
	jumped := g.Event("jumped")
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		switch j := jumps.Of(p); {
		case p.Grounded:
			j.Used = false
		case !j.Used && p.TakePress(sim.Jump):
			j.Used = true
			p.Velocity.Y = p.Rules().Movement.JumpSpeedMps
			jumped.Emit(p)
		}
	})
	m := gametest.New(t, g)
	id := m.Add(sim.TeamA, geom.Vec3{})
	var events []sim.Event
	for range 3 {
		events = append(events, m.Press(id, sim.Jump)...)
		m.Run(15)
	}
	if count(events, jumped.Kind) != 1 || m.Player(id).Feet.Y < 1 {
		t.Errorf("%d jumps in the air lead to %v", count(events, jumped.Kind), m.Player(id).Feet)
	}
}

func TestASlideKeepsTheSpeedOfASprint(t *testing.T) {
	type Slide struct{ Ticks uint8 }
	g := game.New("acme")
	slide := game.PlayerState[Slide](g)
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		s := slide.Of(p)
		if p.Sprinting && p.JustPressed(sim.Crouch) {
			s.Ticks = 30
		}
		if s.Ticks > 0 {
			s.Ticks--
			p.SetStance(sim.Crouching)
			p.Move.AccelerationFactor *= 0.02
		}
	})
	m := gametest.New(t, g)
	id := m.Add(sim.TeamA, geom.Vec3{})
	*m.Input(id) = sim.Input{Forward: sim.MaxAxis, Buttons: sim.Sprint}
	m.Run(30)
	m.Press(id, sim.Crouch)
	m.Run(25)
	if p := m.Player(id); p.Stance != sim.Crouching || p.Velocity.Length() < 0.85*m.World.Rules().Movement.SprintSpeedMps {
		t.Errorf("stance %v at %v", p.Stance, p.Velocity)
	}
}

func TestADownedPlayerBoardsNothingUntilATeammateRevivesThem(t *testing.T) {
	type Downed struct{ Down bool }
	g := game.New("acme")
	downed := game.PlayerState[Downed](g)
	g.OnDamage(func(s *game.Step, d *game.Damage) {
		if p := s.FindPlayer(d.Target); p != nil && d.Amount >= int(p.Health) && !downed.Of(p).Down {
			downed.Of(p).Down = true
			d.Amount = int(p.Health) - 1
		}
	})
	g.OnPlayer(game.BeforeMove, func(p *game.Player) {
		if downed.Of(p).Down {
			p.WeaponBlocked = true
			p.Held |= sim.Use
		}
	})
	g.OnPlayer(game.AfterWeapons, func(p *game.Player) {
		if !p.JustPressed(sim.Use) {
			return
		}
		for _, friend := range p.Near(p.Feet, 2, sim.Teammates) {
			downed.Of(p.FindPlayer(friend.ID)).Down = false
			p.Heal(friend.ID, 49)
		}
	})
	m := gametest.New(t, g)
	hurt, medic := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamA, v(0, 0, 1.8))
	m.Input(medic).Yaw = geom.HalfTurn
	m.Commands = []sim.Command{{Kind: sim.Damage, Entity: hurt, Amount: 500}, {Kind: sim.Place, What: sim.Vehicle, Feet: v(0, 0, -2), Yaw: geom.QuarterTurn}}
	m.Run(30)
	m.Press(hurt, sim.Use|sim.Fire)
	if p := m.Player(hurt); p.Health != 1 || p.Vehicle != 0 || p.Shots != 0 {
		t.Fatalf("downed: %+v", *p)
	}
	m.Press(medic, sim.Use)
	m.Run(1)
	m.Press(hurt, sim.Use)
	if p := m.Player(hurt); p.Health != 50 || p.Vehicle == 0 {
		t.Errorf("revived: %+v", *p)
	}
}

func TestACarriedFlagIsFoundWhereItWasSeen(t *testing.T) {
	g, ask := asking(game.AfterMove)
	flag := g.Kind("flag", game.Traits{Motion: game.Kinematic, Variant: game.Variant{SizeM: v(0.1, 1, 0.1)}})
	g.OnMatch(game.AfterWeapons, func(s *game.Step) {
		for _, id := range s.Entities(flag.Number()) {
			e := s.FindEntity(id)
			e.Position = s.FindPlayer(e.Owner).Feet.Raised(2.5)
		}
	})
	m := gametest.New(t, g)
	watcher, carrier := m.Add(sim.TeamA, v(0, 0, 10)), m.Add(sim.TeamB, geom.Vec3{})
	m.Commands = []sim.Command{{Kind: sim.Place, What: flag.Number(), Player: carrier}}
	m.Input(carrier).Right = sim.MaxAxis
	m.Run(30)
	seen := geom.Centimetres.Snap(m.Frame.Entities[0].Position)
	m.Run(9)
	m.Input(watcher).ViewTime.Age = 10
	ask(m, func(p *game.Player) {
		if found := p.Near(seen, 5, sim.NonSolids); len(found) != 1 || found[0].Position != seen {
			t.Errorf("it was seen at %v, and is rewound to %+v", seen, found)
		}
	})
}

func TestAChargeGoesOffWhenItsOwnerSaysInAFreeForAll(t *testing.T) {
	g := game.New("acme")
	charge := g.Kind("charge", game.Traits{Motion: game.Ballistic, Prediction: game.ByOwner, Variant: game.Variant{SizeM: v(0.2, 0.2, 0.2)}})
	throw, detonate := g.Button("throw", game.OneShot), g.Button("detonate", game.OneShot)
	g.OnPlayer(game.AfterMove, func(p *game.Player) {
		if p.JustPressed(throw) {
			charge.Spawn(p, p.Eye(), p.Yaw).Velocity = p.AimDirection().Scale(15)
		}
		for _, id := range p.Entities(charge.Number()) {
			if e := p.FindEntity(id); e.Owner == p.ID && p.JustPressed(detonate) {
				p.Explode(e.Position, sim.Blast{RadiusM: 5, Damage: 300})
				p.Remove(id)
			}
		}
	})
	m := gametest.New(t, g)
	owner, victim := m.Add(sim.Solo, geom.Vec3{}), m.Add(sim.Solo, v(1, 0, -7))
	m.Press(owner, throw)
	m.Run(60)
	early := m.Press(victim, detonate)
	if killed := find(m.Press(owner, detonate), sim.Killed); len(early) != 0 || killed.Actor != owner || killed.Target != victim || len(m.Frame.Entities) != 0 {
		t.Errorf("%+v, and then %+v", early, killed)
	}
}

func TestATurretSparesItsOwnerWhoGetsTheCreditForAllThatItDoes(t *testing.T) {
	g := game.New("acme")
	turret := g.Kind("turret", game.Traits{Solid: true, Variant: game.Variant{SizeM: v(0.6, 1, 0.6), Health: 100}})
	attacked := g.Event("attacked", game.ToOwner)
	g.OnEntity(turret, game.BeforeMove, func(e *game.Entity) {
		for _, enemy := range e.Near(e.Position, 30, sim.Enemies) {
			way := enemy.Middle.Sub(e.Position)
			if hit, _ := e.Raycast(e.Position, way, 30, sim.Targets); hit.Target == enemy.ID {
				yaw, _ := geom.Aim(way)
				e.Rotation = geom.YawQuat(yaw)
				e.Damage(hit.Target, 20, hit.Zone)
				return
			}
		}
	})
	g.OnDamage(func(s *game.Step, d *game.Damage) {
		if !d.Target.IsPlayer() {
			attacked.Emit(s)
		}
	})
	m := onYard(t, g)
	owner, victim := m.Add(sim.Solo, v(2, 0, 0)), m.Add(sim.Solo, v(-8, 0, 0))
	hidden := m.Add(sim.Solo, v(0, 0, -21))
	m.Commands = []sim.Command{{Kind: sim.Place, What: turret.Number(), Player: owner, Team: sim.Solo}}
	killed := find(m.Run(10), sim.Killed)
	if killed.Actor != owner || killed.Target != victim || m.Player(owner).Health != 100 || m.Player(hidden).Health != 100 {
		t.Errorf("%+v", killed)
	}
	m.Commands = []sim.Command{{Kind: sim.Damage, Entity: m.Frame.Entities[0].ID, Amount: 1}}
	if warning := find(m.Run(1), attacked.Kind); warning.Target != owner {
		t.Errorf("%+v", warning)
	}
}

func TestAShotgunsKillNamesTheWeapon(t *testing.T) {
	g := game.New("acme")
	g.OnFire(func(w *rules.Weapon) bool { return w.Name == "rifle" }, func(p *game.Player, muzzle sim.Muzzle) bool {
		for range 8 {
			stray := v(p.Random.Between(-1, 1), p.Random.Between(-1, 1), p.Random.Between(-1, 1))
			if hit, ok := p.Raycast(muzzle.From, muzzle.Direction.AddScaled(stray, 0.03), 30, sim.Targets); ok {
				p.Damage(hit.Target, 25, hit.Zone)
			}
		}
		p.Shots++
		return true
	})
	m := gametest.New(t, g)
	shooter, victim := m.Add(sim.TeamA, geom.Vec3{}), m.Add(sim.TeamB, v(0, 0, -2))
	m.Input(shooter).Pitch = geom.Degrees(-10)
	rounds := m.Player(shooter).Rounds[0]
	killed := find(m.Press(shooter, sim.Fire), sim.Killed)
	if killed.Target != victim || int(killed.Weapon) != 1+rules.Index(m.World.Rules().Weapons, "rifle") || m.Player(shooter).Rounds[0] != rounds-1 {
		t.Errorf("%+v", killed)
	}
}

func TestAStaticSolidThatAHookMovesPushesAPlayerAndStopsShortOfAWall(t *testing.T) {
	g := game.New("acme")
	ram := g.Kind("ram", game.Traits{Solid: true, Variant: game.Variant{SizeM: v(4, 3, 1)}})
	g.OnMatch(game.AfterWeapons, func(s *game.Step) {
		for _, id := range s.Entities(ram.Number()) {
			s.FindEntity(id).Position.Z -= 0.1
		}
	})
	m := onYard(t, g)
	id := m.Add(sim.TeamA, v(0, 0, -18))
	m.Commands = []sim.Command{{Kind: sim.Place, What: ram.Number(), Feet: v(0, 0, -16)}}
	m.Run(60)
	if playerZ, ramZ := m.Player(id).Feet.Z, m.Frame.Entities[0].Position.Z; playerZ < -20 || playerZ > -19.4 || ramZ < playerZ+0.8 {
		t.Errorf("the player is at z = %v, and the ram at %v", playerZ, ramZ)
	}
}

func TestAPlayerLeavesTheTriggerThatTeleportsThem(t *testing.T) {
	g := game.New("acme")
	var contacts []sim.TriggerContact
	g.OnTrigger(func(p *game.Player, c sim.TriggerContact) {
		contacts = append(contacts, c)
		if c.Entered {
			p.Teleport(p.ID, geom.Vec3{}, 0)
		}
	})
	onYard(t, g).Add(sim.TeamA, v(10, 0, 0))
	if want := []sim.TriggerContact{{Name: "pad", Entered: true}, {Name: "pad", Left: true}}; !slices.Equal(contacts, want) {
		t.Errorf("%+v", contacts)
	}
}
