package scriptmode

import (
	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// names are those that hooks are given, made once so that a call allocates nothing.
type names struct {
	// weapons is indexed like an event's Weapon, so it starts with the empty name.
	weapons []script.Value
	events  []script.Value
}

func newNames(world *sim.World) names {
	n := names{weapons: []script.Value{script.Name("")}}
	for _, weapon := range world.Rules().Weapons {
		n.weapons = append(n.weapons, script.Name(weapon.Name))
	}
	for _, event := range world.Declaration().Events {
		n.events = append(n.events, script.Name(event.Path()))
	}
	return n
}

func player(id sim.ID) script.Value { return script.Handle(uint32(id)) }

func integer[T ~int | ~uint8 | ~uint16](n T) script.Value { return script.Int(int64(n)) }

// attacker returns the player who gets the credit for something, or null if there is none or they have left.
func (r *runner) attacker(id sim.ID) script.Value {
	if r.FindPlayer(id) == nil {
		return script.Value{}
	}
	return player(id)
}

func (r *runner) entity(id sim.ID) script.Value { return script.Handle(uint32(r.EntityHandle(id))) }

func (r *runner) position(point geom.Vec3) script.Value {
	return script.Vector3(scripted.InLevel(r.match.World.Level(), point))
}

// tell calls the hook of an event.
func (r *runner) tell(e *sim.Event) {
	h := &r.caller.hooks
	switch e.Kind {
	case sim.Shot, sim.Launched:
		r.tellFired(e)
	case sim.Hit:
		if e.Target.IsPlayer() {
			r.call(h.hit, player(e.Target), r.attacker(e.Actor), integer(e.Damage), r.names.weapons[e.Weapon], integer(e.Zone), cause(e.Cause))
		}
	case sim.Killed:
		r.call(h.killed, player(e.Target), r.attacker(e.Actor), r.names.weapons[e.Weapon])
	case sim.Built:
		r.call(h.built, player(e.Actor), r.position(e.From))
	case sim.Exploded:
		r.call(h.exploded, r.attacker(e.Actor), r.position(e.From), script.Float(float64(e.DistanceM)))
	case sim.Destroyed:
		r.entities.recall(e.Target)
		r.call(h.destroyed, r.entity(e.Target), r.attacker(e.Actor))
		r.entities.recall(0)
	case sim.TriggerEntered:
		r.call(h.entered, player(e.Actor), scripted.TriggerHandle(int(e.Trigger)))
	case sim.TriggerLeft:
		if r.Member(e.Actor) != nil { // otherwise the script has been told that they left
			r.call(h.exited, player(e.Actor), scripted.TriggerHandle(int(e.Trigger)))
		}
	default:
		r.tellSignal(e)
	}
}

// cause returns a value of the enum SalientPlayer.Cause.
func cause(c sim.Cause) script.Value { return integer(c - sim.ByBullet) }

func (r *runner) tellFired(e *sim.Event) {
	shooter := r.FindPlayer(e.Actor)
	if shooter == nil || r.caller.fired.function == nil {
		return
	}
	world := r.match.World
	weapon := 1 + rules.Index(world.Rules().Weapons, world.Weapon(shooter).Name)
	r.call(r.caller.fired, player(e.Actor), r.names.weapons[weapon])
}

// tellSignal passes on one of the game's own events.
func (r *runner) tellSignal(e *sim.Event) {
	event := r.match.World.Declaration().Event(uint8(e.Kind))
	if event == nil || r.caller.signal.function == nil {
		return
	}
	var entity script.Value
	if !e.Actor.IsPlayer() {
		entity = r.entity(e.Actor)
	}
	var arguments []script.Value
	for i := range event.Arguments.Fields {
		arguments = append(arguments, readField(&event.Arguments.Fields[i], e.Words[:]))
	}
	r.call(r.caller.signal, r.names.events[e.Kind-decl.FirstEvent], r.attacker(e.Target), entity, script.List(arguments...))
}

func readField(f *decl.Field, words []uint32) script.Value {
	if f.Length == 0 {
		return readElement(f, words, 0)
	}
	items := make([]script.Value, f.Length)
	for i := range items {
		items[i] = readElement(f, words, i*f.Type.Parts())
	}
	return script.List(items...)
}

// readElement returns the value of a field that starts at one of its numbers.
func readElement(f *decl.Field, words []uint32, part int) script.Value {
	var floats [3]float32
	var ints [3]int32
	for i := range f.Type.Parts() {
		if f.Type.IsFloat() {
			floats[i] = float32(f.Float(words, part+i))
		} else {
			ints[i] = int32(f.Int(words, part+i))
		}
	}
	switch f.Type {
	case decl.Bool:
		return script.Bool(ints[0] != 0)
	case decl.Float32, decl.Float64:
		return script.Float(f.Float(words, part))
	case decl.Angle:
		return script.Float(geom.Angle(ints[0]).Radians())
	case decl.Name:
		if index := f.Bits(words, part); index < uint64(len(f.Names)) {
			return script.Name(f.Names[index])
		}
		return script.Name("")
	case decl.Vec2:
		return script.Vector2(floats[0], floats[1])
	case decl.Vec3:
		return script.Vector3(geom.V(floats[0], floats[1], floats[2]))
	case decl.Vec2i:
		return script.Vector2i(ints[0], ints[1])
	case decl.Vec3i:
		return script.Vector3i(ints[0], ints[1], ints[2])
	default:
		return script.Int(f.Int(words, part))
	}
}
