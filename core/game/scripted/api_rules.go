package scripted

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/script"
)

// This file lets scripts read the numbers of the engine's rules.

func ruleMethods() []script.Method {
	return []script.Method{
		{
			Name: "get_rule", Params: params(lookup("key", ruleTable)), Result: "float", Steps: findSteps,
			Doc:  `Returns a number of the engine's rules, named as in &"movement.gravity_mps2". A bool is 0 or 1.`,
			Func: func(c *script.Call) { c.Return(ruleValue(hostOf(c).World().Rules(), referenceOf(c))) },
		},
		{
			Name: "get_weapon_rule", Params: params(lookup("key", weaponRuleTable), param("weapon_name", "StringName")),
			Result: "float", Steps: 2 * findSteps,
			Doc: `Returns a number of one of the rules' weapons, such as &"spare_rounds", or 0 if there is no such weapon.`,
			Func: func(c *script.Call) {
				r := hostOf(c).World().Rules()
				if at := weaponIndex(r, c.Text(1)); at >= 0 {
					c.Return(ruleValue(&r.Weapons[at], referenceOf(c)))
				}
			},
		},
	}
}

// ruleValue returns the field that a reference names, of what a pointer points to.
func ruleValue(pointer any, r *reference) script.Value {
	switch field := reflect.ValueOf(pointer).Elem().FieldByIndex(r.rule); {
	case field.CanFloat():
		return script.Float(field.Float())
	case field.CanInt():
		return script.Float(float64(field.Int()))
	case field.Bool():
		return script.Float(1)
	}
	return script.Float(0)
}

func resolveRule(r *reference) error {
	t := reflect.TypeFor[rules.Rules]()
	if r.table == weaponRuleTable {
		t = reflect.TypeFor[rules.Weapon]()
	}
	keys := map[string][]int{}
	addRuleKeys(keys, t, "", nil)
	r.rule = keys[r.name]
	if r.rule == nil {
		return fmt.Errorf("there is no %s %.64q that is a number or a bool%s", r.table, r.name, script.Suggest(r.name, slices.Sorted(maps.Keys(keys))))
	}
	return nil
}

// addRuleKeys adds the index of each number and bool of a struct and of the structs in it, by its key.
func addRuleKeys(keys map[string][]int, t reflect.Type, prefix string, index []int) {
	for field := range t.Fields() {
		key := field.Tag.Get("toml")
		if key == "" || key == "-" {
			continue
		}
		switch field.Type.Kind() {
		case reflect.Struct:
			addRuleKeys(keys, field.Type, prefix+key+".", slices.Concat(index, field.Index))
		case reflect.Bool, reflect.Int, reflect.Float32, reflect.Float64:
			keys[prefix+key] = slices.Concat(index, field.Index)
		default:
		}
	}
}
