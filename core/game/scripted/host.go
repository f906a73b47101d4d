package scripted

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// What natives cost, in steps of about 2 ns.
const (
	findSteps    = 40
	effectSteps  = 100
	raySteps     = 500
	overlapSteps = 500
	// sweepSteps is for each 4 m of a shape's way.
	sweepSteps = 700
	// nearSteps is for the query, and resultSteps for each thing that it finds.
	nearSteps    = 500
	resultSteps  = 40
	spawnSteps   = 1000
	explodeSteps = 5000
)

// A Host is the match, as the natives that mechanics and modes share reach it. It is the Context of their machine.
type Host interface {
	Scripts() *Game
	World() *sim.World
	// FindPlayer, FindEntity and MatchWords are for reading. The first two return nil for what is not there.
	FindPlayer(sim.ID) *sim.Player
	FindEntity(sim.ID) *sim.Entity
	MatchWords() *[decl.MatchWords]uint32
	Order(sim.Command)
}

const noMatch = "this needs a match, and the script is running outside one"

func hostOf(c *script.Call) Host {
	if w, ok := c.Context().(*worker); ok {
		return w
	}
	host, ok := c.Context().(Host)
	if !ok {
		c.Fail(noMatch)
	}
	return host
}

// workerOf is hostOf for a native that only mechanics have.
func workerOf(c *script.Call) *worker {
	w, ok := c.Context().(*worker)
	if !ok {
		c.Fail(noMatch)
	}
	return w
}

func (w *worker) Scripts() *Game                       { return w.scripts }
func (w *worker) World() *sim.World                    { return w.step.World() }
func (w *worker) MatchWords() *[decl.MatchWords]uint32 { return w.step.MatchWords() }
func (w *worker) Order(command sim.Command)            { w.step.Order(command) }

// FindPlayer gives a hook on workers the other players as they were a tick ago, since they are being moved.
func (w *worker) FindPlayer(id sim.ID) *sim.Player {
	switch {
	case id == w.own:
		return w.player
	case w.step.OnWorkers():
		return w.step.PreviousPlayer(id)
	}
	return w.step.FindPlayer(id)
}

func (w *worker) FindEntity(id sim.ID) *sim.Entity {
	if e := w.changeable(id); e != nil {
		return e
	}
	return w.step.FindEntity(id)
}

// effect returns the Step on which one more effect may be queued.
func effect(c *script.Call) *sim.Step {
	w := workerOf(c)
	if w.step.EffectsLeft() == 0 {
		c.Fail("the hooks of one player or entity can have %d effects at once; do less", sim.MaxEffects)
	}
	c.Spend(effectSteps)
	return w.step
}

// order gives a command, as an effect of a mechanic or as a mode's order.
func order(c *script.Call, command sim.Command) {
	if c.Machine.InMechanic() {
		effect(c)
	} else {
		c.Spend(effectSteps)
	}
	hostOf(c).Order(command)
}

// serial returns the Step of a hook that is not on workers.
func serial(c *script.Call, name string) *sim.Step {
	step := workerOf(c).step
	if step.OnWorkers() {
		c.Fail("%s() cannot be called while players move at once; call it in _after_weapons()", name)
	}
	return step
}

func handle(id sim.ID) script.Value { return script.Handle(uint32(id)) }

// playerHandle is null for what is not a player, and entityHandle for what is not an entity.
func playerHandle(id sim.ID) script.Value {
	if !id.IsPlayer() {
		return script.Value{}
	}
	return handle(id)
}

func entityHandle(id sim.ID) script.Value {
	if id.IsPlayer() {
		return script.Value{}
	}
	return handle(id)
}

func selfID(c *script.Call) sim.ID { return sim.ID(c.Self()) }

func causeValue(cause sim.Cause) script.Value { return script.Int(int64(cause - sim.ByBullet)) }

// within holds a number between 0 and a most.
func within(n int64, most int) int { return int(min(max(n, 0), int64(most))) }

// vectorArgument returns a vector that the simulation can use.
func vectorArgument(c *script.Call, i int) geom.Vec3 {
	const largest = 1e9
	v := c.Vec3(i)
	if !v.Within(largest) {
		c.Fail("this vector is not finite, or is far too long; look for a division by zero")
	}
	return v
}

func floatArgument(c *script.Call, i int) float32 { return float32(c.Float(i)) }

func angleValue(a geom.Angle) script.Value { return script.Float(a.Radians()) }

func weaponIndex(r *rules.Rules, name string) int {
	for i := range r.Weapons {
		if r.Weapons[i].Name == name {
			return i
		}
	}
	return -1
}

func param(name, typeName string) script.Param { return script.Param{Name: name, Type: typeName} }

func optional(name, typeName string, value any) script.Param {
	return script.Param{Name: name, Type: typeName, Default: value}
}

// lookup returns a parameter that is a constant name from a table.
func lookup(name, table string) script.Param {
	return script.Param{Name: name, Type: "StringName", Lookup: table}
}

func params(list ...script.Param) []script.Param { return list }
