package gdext

import (
	"reflect"
	"strconv"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// engineRules returns the rules of the match, or else the defaults, nested and ordered as in a rules file.
func (c *salientLink) engineRules() godot.Entries {
	shown := c.frame.Rules
	if c.frame.World == nil {
		shown = rules.Default()
	}
	return ruleTable(textfile.FieldOf(&shown))
}

func ruleTable(f textfile.Field) (table godot.Entries) {
	for _, child := range f.Children() {
		table = append(table, godot.Entry{Key: child.Name, Value: engineRule(child)})
	}
	return table
}

func engineRule(f textfile.Field) any {
	switch {
	case f.IsPoint():
		point, _ := reflect.TypeAssert[geom.Vec3](f.Value)
		return godot.Vector3(point)
	case f.IsNamedList() || f.Kind() == reflect.Struct:
		return ruleTable(f)
	case f.Kind() == reflect.Slice:
		list := godot.Array{}
		for _, child := range f.Children() {
			list = append(list, engineRule(child))
		}
		return list
	case f.Kind() == reflect.Float32:
		// A script's floats have 64 bits, and the file's 2.2 should equal its 2.2.
		written, _ := strconv.ParseFloat(strconv.FormatFloat(f.Float(), 'g', -1, 32), 64)
		return written
	default:
		return f.Interface()
	}
}
