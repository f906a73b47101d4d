package scripted

import (
	"errors"
	"slices"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

const (
	// ownGroup is that of the fields that this package keeps for itself.
	ownGroup = "script"
	// triggerField is the last field of a trigger's entity, which holds one more than the trigger's index.
	triggerField = "_trigger_number"
)

// A mechanic is a script, with the places that it has in the game.
type mechanic struct {
	Script
	order int64
	// index is its place among the mechanics.
	index int
	// word is where its variables start among those of their holder, and words is how many they take.
	word, words int
	// kind is that of an entity's mechanic, or of a trigger's that has entities.
	kind    game.Kind
	signals []signal
	tuning  *Tuning
	// rules is the index of its exports among the world's values.
	rules int
	// weapons are those that it fires, and triggers the patterns of those that it is for.
	weapons, triggers []string
}

// A signal is an event, and the word at which each of its arguments starts.
type signal struct {
	kind  sim.EventKind
	words []int
}

func (c *compilation) has(base string) bool {
	return slices.ContainsFunc(c.mechanics, func(m *mechanic) bool { return m.Base() == base })
}

func (c *compilation) declareOwnFields() {
	one := func(name string, t decl.Type, audience decl.Audience) decl.Layout {
		return decl.Layout{Fields: []decl.Field{{Group: ownGroup, Name: name, Type: t, Audience: audience}}, Initial: []uint32{0}}
	}
	if c.has(playerMechanic) {
		c.pausedWord = c.Game.Game.AddPlayerFields(one("paused", decl.Uint32, decl.Owner))
		c.loadWord = c.Game.Game.AddPlayerFields(one("load", decl.Uint32, decl.Owner))
	}
	if c.hasWoundHooks() {
		c.creditWord = c.Game.Game.AddPlayerFields(one("credit", decl.Uint32, decl.Server))
	}
	if c.has(triggerMechanic) {
		c.placedWord = c.Game.Game.AddMatchFields(one("placed", decl.Bool, decl.Server))
	}
	if err := c.Game.Game.Err(); err != nil {
		c.reportTop(c.mechanics[0].Path, "%v", err)
	}
}

func (d *declarer) declare() {
	m, g := d.m, d.Game.Game
	m.words = len(m.InitialState())
	audiences := d.audiences()
	d.declareInputs()
	switch m.Base() {
	case playerMechanic:
		m.word = g.AddPlayerFields(d.state(m.Name, decl.Owner, audiences, decl.PlayerWords-g.Declaration().Player.Words()))
		m.weapons = d.names("WEAPONS", "", nil)
		if (m.weapons == nil) != (m.Hook("_on_fire") == nil) {
			d.errorf("_on_fire", `_on_fire() fires the weapons in "const WEAPONS: Array[StringName]"; declare both or neither`)
		}
	case matchMechanic:
		m.word = g.AddMatchFields(d.state(m.Name, decl.Server, audiences, decl.MatchWords-g.Declaration().Match.Words()))
	case entityMechanic:
		d.declareEntity(audiences)
	case triggerMechanic:
		d.declareTrigger(audiences)
	}
	d.check("")
	d.declareSignals(audiences)
	d.declareExports()
}

// check reports the game's error, if it has one by now, at a member.
func (d *declarer) check(member string) {
	reported := slices.ContainsFunc(d.errors, func(e *script.Error) bool { return slices.Contains(d.m.Files(), e.File) })
	if err := d.Game.Game.Err(); err != nil && !reported {
		d.errorf(member, "%v", errors.Unwrap(err))
	}
}

func (d *declarer) declareInputs() {
	g := d.Game.Game
	buttons, axes := d.names("BUTTONS", "", nil), d.names("AXES", "", nil)
	both := append(append([]string{}, buttons...), axes...)
	oneShot := d.names("ONE_SHOT", "in the BUTTONS", append([]string{}, buttons...))
	relayed := d.names("RELAYED", "in the BUTTONS or AXES", both)
	keys := d.table("KEYS", "in the BUTTONS or AXES", `{&"dash": "Q", &"lean": ["Z", "C"]}`, both, script.KindString, script.KindArray)
	// Several mechanics may declare one button or axis, and then share it.
	for _, name := range buttons {
		at := slices.IndexFunc(g.Declaration().Buttons, func(b decl.Button) bool { return b.Name == name })
		if at < 0 {
			press := game.Held
			if slices.Contains(oneShot, name) {
				press = game.OneShot
			}
			at = len(g.Declaration().Buttons)
			g.Button(name, press, d.keys(keys[name], 1)[0])
		}
		if slices.Contains(relayed, name) {
			g.Relay(1 << (decl.FirstButtonBit + at))
		}
	}
	d.check("BUTTONS")
	for _, name := range axes {
		axis := game.Axis(slices.IndexFunc(g.Declaration().Axes, func(a decl.Axis) bool { return a.Name == name }))
		if axis < 0 {
			pair := d.keys(keys[name], 2)
			axis = g.Axis(name, pair[0], pair[1])
		}
		if slices.Contains(relayed, name) {
			g.Relay(0, axis)
		}
	}
	d.check("AXES")
}

// keys returns the key of a button or the two of an axis, which are empty if none are given.
func (d *declarer) keys(v script.Value, count int) []string {
	keys, given := make([]string, count), []script.Value{v}
	switch v.Kind() {
	case script.KindNull:
		return keys
	case script.KindArray:
		given = v.Items()
	default:
	}
	if len(given) != count || slices.ContainsFunc(given, func(key script.Value) bool { return !key.Kind().IsText() }) {
		d.errorf("KEYS", `a button has one key and an axis two, as in {&"dash": "Q", &"lean": ["Z", "C"]}`)
		return keys
	}
	for i, key := range given {
		keys[i] = key.Text()
	}
	return keys
}

func (d *declarer) variableNames() []string {
	names := []string{}
	for _, v := range d.m.State() {
		names = append(names, v.Name)
	}
	return names
}

func (d *declarer) signalNames() []string {
	names := []string{}
	for _, s := range d.m.Signals() {
		names = append(names, s.Name)
	}
	return names
}

// audiences returns those that the constants give to variables and signals.
func (d *declarer) audiences() map[string]decl.Audience {
	audiences := map[string]decl.Audience{}
	for audience, constant := range []string{"SERVER_ONLY", "OWNER_ONLY", "SHOWN_TO_TEAM", "SHOWN", "SHOWN_TO_ALL"} {
		what, known := "a variable or a signal", append(d.variableNames(), d.signalNames()...)
		if decl.Audience(audience) == decl.Everyone {
			what, known = "a signal", d.signalNames()
		}
		for _, name := range d.names(constant, what, known) {
			if _, twice := audiences[name]; twice {
				d.errorf(constant, "%s has two audiences; list it once", name)
			}
			audiences[name] = decl.Audience(audience)
		}
	}
	return audiences
}

// fieldOf returns the field for a value of a type, or for an array of that many.
func (d *declarer) fieldOf(name string, t *script.Type, count, word int) decl.Field {
	f := decl.Field{Name: name, Offset: 4 * word}
	if t.Kind.IsList() {
		t, f.Length = t.Elem, count
	}
	f.Type = map[script.Kind]decl.Type{
		script.KindBool: decl.Bool, script.KindInt: decl.Int64, script.KindFloat: decl.Float64, script.KindHandle: decl.ID,
		script.KindStringName: decl.Name, script.KindVector2: decl.Vec2, script.KindVector3: decl.Vec3,
		script.KindVector2i: decl.Vec2i, script.KindVector3i: decl.Vec3i,
	}[t.Kind]
	switch {
	case f.Type == decl.Name:
		f.Names = d.m.Names()
	case f.Type == decl.Bool && f.Length > 0:
		// Each element has a word, where those of a field of bools would have a byte.
		f.Type, f.Max = decl.Uint32, 1
	}
	return f
}

// state returns the layout of the variables, in a holder that has room for some words.
func (d *declarer) state(group string, usual decl.Audience, audiences map[string]decl.Audience, room int) decl.Layout {
	names := d.variableNames()
	kept, stepped := d.names("KEPT", "a variable", names), d.names("STEPPED", "a variable", names)
	ranges := d.table("RANGES", "a variable", `{&"fuel": Vector2(0, 100)}`, names, script.KindVector2)
	precisions := d.table("PRECISIONS", "a variable", `{&"fuel": 0.1}`, names, script.KindFloat, script.KindInt)
	if kept != nil && d.m.Base() != playerMechanic {
		d.errorf("KEPT", "only a player has more than one life; remove KEPT")
	}
	layout := decl.Layout{Initial: d.m.InitialState()}
	for _, v := range d.m.State() {
		if v.Offset+v.Words > room {
			d.errorf(v.Name, "%s does not fit: the variables of this mechanic take %d bytes, and %d are left for them; "+
				"an int or a float takes 8, and a bool 4", v.Name, 4*d.m.words, 4*room)
			return decl.Layout{}
		}
		f := d.fieldOf(v.Name, v.Type, v.Count, v.Offset)
		f.Group, f.Audience = group, usual
		f.Kept, f.Stepped = slices.Contains(kept, v.Name), slices.Contains(stepped, v.Name)
		if audience, given := audiences[v.Name]; given {
			f.Audience = audience
		}
		if bounds, given := ranges[v.Name]; given {
			f.Min, f.Max = float64(bounds.Vec3().X), float64(bounds.Vec3().Y)
		}
		if precision, given := precisions[v.Name]; given {
			f.Precision = numberOf(precision)
		}
		layout.Fields = append(layout.Fields, f)
	}
	return layout
}

func (d *declarer) declareEntity(audiences map[string]decl.Audience) {
	traits := game.Traits{
		Motion:     decl.Motion(d.integer("MOTION", 0, 0, int64(decl.Ballistic))),
		Solid:      d.flag("SOLID"),
		Visibility: decl.Visibility(d.integer("VISIBILITY", 0, 0, int64(decl.ServerOnly))),
		Prediction: decl.Prediction(d.integer("PREDICTION", 0, 0, int64(decl.WhenNear))),
		Variant: game.Variant{
			SizeM: geom.V(0.5, 0.5, 0.5), Health: int(d.integer("HEALTH", 0, 0, 1<<16-1)), LifetimeS: d.number("LIFETIME", 86400),
			Bounce: d.number("BOUNCE", 1), Slide: d.number("SLIDE", 1), SpawnPoint: d.flag("SPAWN_POINT"),
		},
	}
	if size, found := d.constant("SIZE", "Vector3(1, 1, 1)", script.KindVector3); found {
		traits.Variant.SizeM = size.Vec3()
		if s := size.Vec3(); !(min(s.X, s.Y, s.Z) >= smallestM && max(s.X, s.Y, s.Z) <= 64) {
			d.errorf("SIZE", "each side of SIZE must be from %v to 64 m", smallestM)
		}
	}
	// Those who predict an entity need its variables.
	usual := decl.Owner
	if traits.Prediction == decl.WhenNear {
		usual = decl.Shown
	}
	d.m.kind = d.Game.Game.Kind(d.m.Name, traits)
	d.m.word = d.Game.Game.AddEntityFields(d.m.kind, d.state("", usual, audiences, decl.EntityWords))
}

// smallestM is the least size of an entity.
const smallestM = 0.02

// declareTrigger gives a trigger's mechanic a kind of entity to keep its variables in, if it needs one.
func (d *declarer) declareTrigger(audiences map[string]decl.Audience) {
	m := d.m
	m.triggers = d.names("TRIGGERS", "", nil)
	layout := d.state("", decl.Shown, audiences, decl.EntityWords-1)
	if m.words == 0 && m.Hook("_on_tick") == nil {
		return
	}
	number := decl.Field{Name: triggerField, Type: decl.Uint16, Offset: 4 * layout.Words(), Audience: decl.Shown}
	layout.Fields, layout.Initial = append(layout.Fields, number), append(layout.Initial, 0)
	m.kind = d.Game.Game.Kind(m.Name, game.Traits{
		Prediction: decl.WhenNear, Variant: game.Variant{SizeM: geom.V(smallestM, smallestM, smallestM)},
	})
	m.word = d.Game.Game.AddEntityFields(m.kind, layout)
}

func (d *declarer) declareSignals(audiences map[string]decl.Audience) {
	unpredicted := d.names("UNPREDICTED", "a signal", d.signalNames())
	for _, s := range d.m.Signals() {
		event := decl.Event{Group: d.m.Name, Name: s.Name, Audience: decl.Shown}
		if audience, given := audiences[s.Name]; given {
			event.Audience = audience
		}
		event.Predicted = event.Audience != decl.Server && !slices.Contains(unpredicted, s.Name)
		var words []int
		for _, param := range s.Params {
			words = append(words, event.Arguments.Words())
			field := d.fieldOf(param.Name, param.Type, 1, event.Arguments.Words())
			field.Audience = decl.Shown
			event.Arguments.Fields = append(event.Arguments.Fields, field)
			event.Arguments.Initial = append(event.Arguments.Initial, make([]uint32, param.Type.Kind.Words())...)
		}
		if taken := event.Arguments.Words(); taken > decl.EventWords {
			d.errorf(s.Name, "the arguments of %s take %d bytes, and the limit is %d; an int or a float takes 8, and a Vector3 12",
				s.Name, 4*taken, 4*decl.EventWords)
			return
		}
		d.m.signals = append(d.m.signals, signal{d.Game.Game.AddEvent(event).Kind, words})
		if len(d.Game.Game.Declaration().Events) > decl.MaxEvents {
			break
		}
	}
	d.check("")
}

func (d *declarer) declareExports() {
	tuning, err := NewTuning(d.m.Script.Script)
	if d.report(err) || len(d.m.Exports()) == 0 {
		return
	}
	// The defaults must pass the checks that a host's values do.
	machine := script.NewMachine(script.Limits{})
	instance, _ := d.m.NewInstance(machine) // a mechanic's runs no code
	if !d.report(tuning.Apply(machine, instance, tuning.Defaults)) {
		d.m.tuning, d.m.rules = tuning, d.Game.Game.AddRules(d.m.Name, tuning.Defaults)
		d.check(d.m.Exports()[0].Name)
	}
}
