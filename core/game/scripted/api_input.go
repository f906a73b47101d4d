package scripted

import (
	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has the members of SalientPlayer that need the player's input, and so are for the hook's own player.

func inputProperty(name, typeName, doc string, get func(*sim.PlayerStep) script.Value) script.Property {
	return script.Property{Name: name, Type: typeName, Doc: doc, Only: script.Mechanic, Get: func(c *script.Call) {
		c.Return(get(inputOf(c)))
	}}
}

func factor(name, what string, of func(*sim.Movement) *float32) script.Property {
	doc := "Scales " + what + " in this tick. It starts at 1; multiply it in _before_move(), so that several mechanics add up."
	p := inputProperty(name, "float", doc, func(p *sim.PlayerStep) script.Value { return script.Float(float64(*of(&p.Move))) })
	p.Set = func(c *script.Call) { *of(&inputOf(c).Move) = floatArgument(c, 0) }
	return p
}

func inputProperties() []script.Property {
	manual := inputProperty("manual_movement", "bool",
		"Set it in _before_move() to leave the velocity as it is for this tick, with no steering, friction, jump or gravity.",
		func(p *sim.PlayerStep) script.Value { return script.Bool(p.Move.Manual) })
	manual.Set = func(c *script.Call) { inputOf(c).Move.Manual = c.Bool(0) }
	return []script.Property{
		inputProperty("move_input", "Vector2", "The move axes, each from -1 to 1: x to the right, and y forward.",
			func(p *sim.PlayerStep) script.Value {
				return script.Vector2(max(float32(p.Input.Right)/sim.MaxAxis, -1), max(float32(p.Input.Forward)/sim.MaxAxis, -1))
			}),
		inputProperty("wish_direction", "Vector3", "Where the move axes point in the world, at most one unit long.",
			func(p *sim.PlayerStep) script.Value { return script.Vector3(p.WishDirection()) }),
		inputProperty("jumped", "bool", "Whether the player has jumped off the ground in this tick, from _after_move() on.",
			func(p *sim.PlayerStep) script.Value { return script.Bool(p.Jumped) }),
		inputProperty("landing_speed", "float", "How fast the player hit the ground in this tick, from _after_move() on, or 0.",
			func(p *sim.PlayerStep) script.Value { return script.Float(float64(p.LandingMps)) }),
		inputProperty("just_fired", "bool", "Whether the player has spent a round or struck a blow in this tick, in _after_weapons().",
			func(p *sim.PlayerStep) script.Value { return script.Bool(p.JustFired()) }),
		factor("speed_factor", "the top speed", func(m *sim.Movement) *float32 { return &m.SpeedFactor }),
		factor("acceleration_factor", "the acceleration", func(m *sim.Movement) *float32 { return &m.AccelerationFactor }),
		factor("jump_factor", "the jump", func(m *sim.Movement) *float32 { return &m.JumpFactor }),
		factor("gravity_factor", "gravity", func(m *sim.Movement) *float32 { return &m.GravityFactor }),
		factor("fall_damage_factor", "the damage of a fall", func(m *sim.Movement) *float32 { return &m.FallDamageFactor }),
		manual,
	}
}

func buttonTest(name, doc string, test func(*sim.PlayerStep, sim.Buttons) bool) script.Method {
	return script.Method{Name: name, Doc: doc, Params: params(lookup("button", buttonTable)), Result: "bool", Func: func(c *script.Call) {
		c.Return(script.Bool(test(inputOf(c), workerOf(c).scripts.references[c.Int(0)].button)))
	}}
}

func inputMethods() []script.Method {
	methods := []script.Method{
		buttonTest("is_pressed", "Whether a button is down: fire, jump, sprint, reload, crouch, prone, aim, use, lean_left, "+
			"lean_right, switch_seat, or one in the constant BUTTONS of any mechanic.", (*sim.PlayerStep).Pressed),
		buttonTest("just_pressed", "Whether a button went down in this tick.", (*sim.PlayerStep).JustPressed),
		buttonTest("just_released", "Whether a button went up in this tick.", (*sim.PlayerStep).JustReleased),
		buttonTest("take_press", "Whether a button is down and its press has had no effect yet. If so the press is used up, for "+
			"the engine and all mechanics, until the button is released.", (*sim.PlayerStep).TakePress),
		{Name: "set_pressed", Params: params(lookup("button", buttonTable), param("down", "bool")),
			Doc: "Presses or releases a button in place of the player, for the rest of this tick. Call it in _before_move().",
			Func: func(c *script.Call) {
				buttons, button := &inputOf(c).Input.Buttons, referenceOf(c).button
				*buttons &^= button
				if c.Bool(1) {
					*buttons |= button
				}
			}},
		{Name: "get_axis", Params: params(lookup("axis", axisTable)), Result: "float", Doc: "Returns an axis in the constant AXES, from -1 to 1.",
			Func: func(c *script.Call) {
				c.Return(script.Float(float64(game.Axis(referenceOf(c).axis).Of(inputOf(c)))))
			}},
		{Name: "set_stance", Params: params(param("wanted", "Stance")),
			Doc:  "Asks for a stance in place of the player's buttons, in _before_move(). They still need room for it.",
			Func: func(c *script.Call) { inputOf(c).SetStance(sim.Stance(within(c.Int(0), int(sim.Lying)))) }},
		{Name: "move_by", Params: params(param("offset", "Vector3")), Doc: "Moves the player at once by up to 64 m, sliding along what is in the way.",
			Func: func(c *script.Call) {
				spendOnSweep(c, vectorArgument(c, 0), 3)
				inputOf(c).MoveBy(c.Vec3(0))
			}},
		{Name: "can_reach", Params: params(param("feet", "Vector3")), Result: "bool",
			Doc: "Whether the player could get to a point nearby with no wall in between. Not for _before_move() or _after_move().",
			Func: func(c *script.Call) {
				serial(c, "can_reach")
				spendOnSweep(c, inMap(c, c.Vec3(0)).Sub(inputOf(c).Feet), 6)
				c.Return(script.Bool(inputOf(c).CanReach(inMap(c, c.Vec3(0)))))
			}},
		{Name: "get_near_misses", Params: params(param("radius", "float")), Result: "Array[float]", Steps: nearSteps,
			Doc: "In _after_weapons(), returns how near each enemy shot of this tick came to the player's eye, of those that missed " +
				"within a radius. Only the server knows of any.",
			Func: func(c *script.Call) {
				serial(c, "get_near_misses")
				for _, miss := range inputOf(c).NearMisses(floatArgument(c, 0)) {
					c.Spend(resultSteps)
					c.Append(script.Float(float64(miss.DistanceM)))
				}
			}},
		{Name: "add_recoil", Params: params(param("up", "float"), optional("left", "float", 0.0)),
			Doc: "Kicks the aim by angles in radians, from which it recovers as from a shot.",
			Func: func(c *script.Call) {
				const most = 0.5
				p := ownPlayer(c)
				p.RecoilPitch = geom.Radians(geom.Clamp(p.RecoilPitch.Radians()+c.Float(0), -most, most))
				p.RecoilYaw = geom.Radians(geom.Clamp(p.RecoilYaw.Radians()+c.Float(1), -most, most))
			}},
	}
	for i := range methods {
		methods[i].Only = script.Mechanic
	}
	return methods
}
