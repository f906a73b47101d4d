package scripted

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file binds the mechanics of triggers: which triggers each is for, their values, their entities and their hooks.

// MechanicValue is the name of the trigger's value that says which mechanic it is for.
const MechanicValue = "mechanic"

// plainName drops what does not count when a trigger's name is matched.
func plainName(name string) string { return strings.ToLower(nameSeparators.Replace(name)) }

var nameSeparators = strings.NewReplacer("_", "", " ", "", "-", "")

// IsTriggerOf reports whether a trigger is for a mechanic that has no constant TRIGGERS: by its value MechanicValue, or
// if it has none by its name.
func IsTriggerOf(mechanic string, trigger *level.Trigger) bool {
	if v, named := trigger.Value(MechanicValue); named {
		return v.Text == mechanic
	}
	return strings.HasPrefix(plainName(trigger.Name), plainName(mechanic))
}

// isFor reports whether a trigger's mechanic is for a trigger.
func (m *mechanic) isFor(trigger *level.Trigger) bool {
	if m.triggers == nil {
		return IsTriggerOf(m.Name, trigger)
	}
	v, _ := trigger.Value(MechanicValue)
	return v.Text == m.Name || slices.ContainsFunc(m.triggers, func(pattern string) bool {
		matches, _ := path.Match(pattern, trigger.Name) // a pattern that is malformed matches only itself
		return matches || pattern == trigger.Name
	})
}

// bindTriggers gives a mechanic its triggers. Where one has a value with the name of an export, that takes the place
// of the rule.
func (r *runtime) bindTriggers(m *mechanic, setup *game.Setup) (err error) {
	triggers, exports := setup.Level.Fixtures().Triggers, m.Exports()
	r.tuned[m.index] = make([]*script.Instance, len(triggers))
	for i := range triggers {
		if !m.isFor(&triggers[i]) {
			continue
		}
		r.triggers[i] = append(r.triggers[i], m)
		instance := &r.tuned[m.index][i]
		for _, export := range exports {
			v, given := triggers[i].Value(export.Name)
			if !given {
				continue
			}
			if *instance == nil {
				*instance, err = r.newInstance(m, setup)
				if err != nil {
					return err
				}
			}
			if err := (*instance).Set(r.workers[0].machine, export.Name, triggerValue(setup.Level, v)); err != nil {
				return fmt.Errorf("the map's trigger %.64q has a value that %s cannot take: %w", triggers[i].Name, m.Path, err)
			}
		}
	}
	return nil
}

func triggerValue(l *level.Level, v level.Value) script.Value {
	switch v.Kind {
	case level.NumberValue:
		return script.Float(v.Number)
	case level.BoolValue:
		return script.Bool(v.Number != 0)
	case level.TextValue:
		return script.Name(v.Text)
	case level.PointValue:
		return script.Vector3(InLevel(l, v.Vector))
	default:
		return script.Vector3(v.Vector)
	}
}

// triggerOf returns the trigger that a hook is for.
func triggerOf(c *script.Call) *level.Trigger {
	w := workerOf(c)
	return &w.step.Level().Fixtures().Triggers[w.trigger]
}

// triggerProperties are those of the trigger that a hook is for.
func triggerProperties() []script.Property {
	return []script.Property{
		{Name: "trigger_name", Type: "StringName", Doc: "The name that this trigger has in the map.",
			Get: func(c *script.Call) { c.ReturnText(triggerOf(c).Name) }},
		{Name: "trigger_position", Type: "Vector3", Doc: "Its centre.",
			Get: func(c *script.Call) { c.Return(positionValue(c, triggerOf(c).Center)) }},
		{Name: "trigger_size", Type: "Vector3", Doc: "The size of its box.",
			Get: func(c *script.Call) { c.Return(script.Vector3(triggerOf(c).Half.Scale(2))) }},
		{Name: "trigger_forward", Type: "Vector3", Doc: "The level unit vector that it faces.",
			Get: func(c *script.Call) { c.Return(script.Vector3(geom.Direction(triggerOf(c).Yaw, 0))) }},
	}
}

func triggerMethods() []script.Method {
	return []script.Method{{
		Name: "has_trigger_value", Params: params(param("export_name", "StringName")), Result: "bool", Steps: findSteps,
		Doc: "Whether the map has a value of that name for this trigger. The export of that name then has it.",
		Func: func(c *script.Call) {
			_, given := triggerOf(c).Value(c.Text(0))
			c.Return(script.Bool(given))
		},
	}}
}

func (g *Game) bindTriggerHooks() {
	var entered, inside, left [MaxMechanics]*script.Function
	found := false
	for _, m := range g.mechanics {
		if m.Base() == triggerMechanic {
			entered[m.index], inside[m.index] = m.Hook("_on_entered"), m.Hook("_on_inside")
			left[m.index], found = m.Hook("_on_left"), true
		}
	}
	if !found {
		return
	}
	g.Game.OnMatch(game.BeforeMove, g.placeTriggerEntities)
	g.Game.OnTrigger(func(p *game.Player, contact sim.TriggerContact) {
		for _, m := range g.runtime.Of(p).triggers[contact.Index] {
			w := g.beginPlayer(p)
			w.trigger = contact.Index
			words, ok := w.triggerWords(m, contact.Index)
			if f := entered[m.index]; ok && f != nil && contact.Entered {
				w.call(m, f, words, handle(w.own))
			}
			if f := inside[m.index]; ok && f != nil && !contact.Left {
				w.call(m, f, words, handle(w.own), delta)
			}
			if f := left[m.index]; ok && f != nil && contact.Left {
				w.call(m, f, words, handle(w.own))
			}
			w.end()
		}
	})
}

// placeTriggerEntities gives the triggers their entities, in the first tick of a match.
func (g *Game) placeTriggerEntities(s *game.Step) {
	placed := &s.MatchWords()[g.placedWord]
	if *placed != 0 {
		return
	}
	*placed = 1
	for i, mechanics := range g.runtime.Of(s).triggers {
		trigger := &s.Level().Fixtures().Triggers[i]
		for _, m := range mechanics {
			if m.kind.Number() != 0 && s.EffectsLeft() > 0 {
				m.kind.Spawn(s, trigger.Center.Raised(-smallestM/2), trigger.Yaw).Words[m.word+m.words] = uint32(i + 1)
			}
		}
	}
}

// triggerWords returns those of a trigger's entity. There is none before the first tick ends, nor in a prediction that
// is far from it.
func (w *worker) triggerWords(m *mechanic, trigger int) ([]uint32, bool) {
	if m.kind.Number() == 0 {
		return nil, true
	}
	guess := &w.entityOf[m.index][trigger]
	isIt := func(id sim.ID) bool {
		e := w.step.FindEntity(id)
		return e != nil && e.Kind == m.kind.Number() && e.Words[m.word+m.words] == uint32(trigger+1)
	}
	if !isIt(*guess) {
		all := w.step.Entities(m.kind.Number())
		at := slices.IndexFunc(all, isIt)
		if at < 0 {
			return nil, false
		}
		*guess = all[at]
	}
	return w.step.FindEntity(*guess).Words[:], true
}
