package scripted

import (
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has what scripts can learn of surfaces, water and smoke, and of how a player stands in them.

func surfaceName(c *script.Call, surface sim.Surface) string {
	if surfaces := hostOf(c).World().Rules().Surfaces; int(surface) < len(surfaces) {
		return surfaces[surface].Name
	}
	return ""
}

func surroundingProperties() []script.Property {
	type (
		call   = *script.Call
		player = *sim.Player
		value  = script.Value
	)
	return []script.Property{
		playerProperty("lean", "float", "From -1, all the way to the left, to 1.", func(_ call, p player) value {
			return script.Float(float64(p.Lean) / sim.MaxLean)
		}),
		playerProperty("swimming", "bool", "", func(_ call, p player) value { return script.Bool(p.Swimming) }),
		playerProperty("water_depth", "float", "How far the feet are under water, or 0.", func(c call, p player) value {
			c.Spend(findSteps)
			return script.Float(float64(hostOf(c).World().ImmersionM(p)))
		}),
		playerProperty("breath", "float", "The seconds for which the player can still stay under water.", func(c call, p player) value {
			return script.Float(max(float64(hostOf(c).World().Rules().Water.BreathS)-float64(p.BreathTicks)/sim.TickRate, 0))
		}),
		{Name: "surface", Type: "StringName", Doc: `The rules' name for what the player stands on or wades in, or &"" in the air.`, Get: surfaceUnderfoot},
	}
}

func surfaceUnderfoot(c *script.Call) {
	p, host := findPlayer(c), hostOf(c)
	if p == nil || !p.Grounded && !p.Swimming {
		return
	}
	c.Spend(raySteps)
	world := host.World()
	surface := world.SurfaceUnder(p.Feet, nil)
	if carrier := host.FindEntity(p.Carrier); carrier != nil && world.ImmersionM(p) == 0 {
		surface = world.EntitySurface(carrier)
	}
	c.ReturnText(surfaceName(c, surface))
}

// surroundingQueries returns those that mechanics and modes both have.
func surroundingQueries() []script.Method {
	return []script.Method{
		{
			Name: "get_water_depth", Params: params(param("point", "Vector3")), Result: "float", Steps: effectSteps,
			Doc: "Returns how far a point is under the surface of water, or 0.",
			Func: func(c *script.Call) {
				c.Return(script.Float(float64(hostOf(c).World().WaterDepthM(positionArgument(c, 0)))))
			},
		},
		{
			Name: "is_in_smoke", Params: params(param("from", "Vector3"), param("to", "Vector3")), Result: "bool", Steps: effectSteps,
			Doc: "Whether smoke hides one point from another.", Func: isInSmoke,
		},
	}
}

func isInSmoke(c *script.Call) {
	from, to := positionArgument(c, 0), positionArgument(c, 1)
	if c.Machine.InMechanic() {
		step := search(c, 1).step
		c.Spend(int64(step.EntityCount()))
		c.Return(script.Bool(step.InSmoke(from, to)))
		return
	}
	host := modeOf(c)
	c.Spend(int64(len(host.Frame().Entities)))
	c.Return(script.Bool(host.World().InSmoke(host.Frame().Entities, from, to)))
}
