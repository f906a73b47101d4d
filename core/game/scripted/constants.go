package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/script"
)

// A declarer reads what a mechanic declares by its constants, and adds that to the game.
type declarer struct {
	*compilation
	m *mechanic
}

func (d *declarer) errorf(member, format string, values ...any) {
	d.errors.Add(d.m.Errorf(member, format, values...))
}

// constant returns one that is of a kind. One of another kind is an error, with an example of a right one.
func (d *declarer) constant(name, example string, kinds ...script.Kind) (script.Value, bool) {
	v, found := d.m.Constant(name)
	if found && !slices.Contains(kinds, v.Kind()) {
		d.errorf(name, `%s is read by Salient, and must be like "const %s := %s"`, name, name, example)
		return v, false
	}
	return v, found
}

func (d *declarer) flag(name string) bool {
	v, found := d.constant(name, "true", script.KindBool)
	return found && v.Bool()
}

func (d *declarer) integer(name string, otherwise, least, most int64) int64 {
	v, found := d.constant(name, "1", script.KindInt)
	if found && (v.Int() < least || v.Int() > most) {
		d.errorf(name, "%s is %d, and must be from %d to %d", name, v.Int(), least, most)
		found = false
	}
	if !found {
		return otherwise
	}
	return v.Int()
}

func (d *declarer) number(name string, most float64) float32 {
	v, found := d.constant(name, "1.0", script.KindFloat, script.KindInt)
	if !found {
		return 0
	}
	if x := numberOf(v); x >= 0 && x <= most {
		return float32(x)
	}
	d.errorf(name, "%s must be from 0 to %g", name, most)
	return 0
}

func numberOf(v script.Value) float64 {
	if v.Kind() == script.KindInt {
		return float64(v.Int())
	}
	return v.Float()
}

// maxListed limits the entries of a constant that Salient reads.
const maxListed = 256

// names returns a list of names. If known is not nil, each must be one of those, which are described as what.
func (d *declarer) names(name, what string, known []string) (names []string) {
	const example = `[&"one", &"two"]`
	v, found := d.constant(name, example, script.KindArray, script.KindPacked)
	if !found {
		return nil
	}
	for i, item := range v.Items() {
		if !item.Kind().IsText() || i == maxListed {
			d.errorf(name, "%s must list at most %d names, as in %s", name, maxListed, example)
			return nil
		}
		if d.isKnown(name, what, item.Text(), known) {
			names = append(names, item.Text())
		}
	}
	return names
}

func (d *declarer) isKnown(constant, what, name string, known []string) bool {
	if known != nil && !slices.Contains(known, name) {
		d.errorf(constant, "%s has %.64q, which is not %s of this mechanic%s", constant, name, what, script.Suggest(name, known))
		return false
	}
	return true
}

// table returns a dictionary from some known names to values of some kinds.
func (d *declarer) table(name, what, example string, known []string, kinds ...script.Kind) map[string]script.Value {
	v, found := d.constant(name, example, script.KindDictionary)
	if !found {
		return nil
	}
	values := map[string]script.Value{}
	for key, item := range v.Table().All {
		if !key.Kind().IsText() || !slices.Contains(kinds, item.Kind()) {
			d.errorf(name, `%s must be like "const %s := %s"`, name, name, example)
			return nil
		}
		if !d.isKnown(name, what, key.Text(), known) {
			return nil
		}
		values[key.Text()] = item
	}
	return values
}
