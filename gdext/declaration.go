package gdext

import (
	"fmt"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/core/transport/query"
	"github.com/salient-net/salient/gdext/internal/godot"
)

// fieldTypes has the values of the enum FieldType, by which client/field.gd reads the declaration.
var fieldTypes = map[string]decl.Type{
	"FIELD_BOOL": decl.Bool, "FIELD_INT8": decl.Int8, "FIELD_UINT8": decl.Uint8, "FIELD_INT16": decl.Int16,
	"FIELD_UINT16": decl.Uint16, "FIELD_INT32": decl.Int32, "FIELD_UINT32": decl.Uint32, "FIELD_INT64": decl.Int64,
	"FIELD_FLOAT32": decl.Float32, "FIELD_FLOAT64": decl.Float64, "FIELD_ANGLE": decl.Angle, "FIELD_ID": decl.ID,
	"FIELD_NAME": decl.Name, "FIELD_VECTOR2": decl.Vec2, "FIELD_VECTOR3": decl.Vec3, "FIELD_VECTOR2I": decl.Vec2i,
	"FIELD_VECTOR3I": decl.Vec3i,
}

// declared returns the declaration of the match that is shown, or else that of the build's game.
func (c *salientLink) declared() *decl.Game {
	if c.frame.Declaration != nil {
		return c.frame.Declaration
	}
	return c.game.Declaration()
}

// gameHash identifies the build's game, as servers and lobbies write it.
func (c *salientLink) gameHash() (string, error) {
	if err := c.game.Err(); err != nil {
		return "", err
	}
	return query.FormatHash(c.game.Hash()), nil
}

// describeGame returns the declaration as JSON, and the values of the game's rules. It returns nothing for a build
// whose game cannot work.
func (c *salientLink) describeGame() (godot.Array, error) {
	current := c.frame.Rules
	if c.frame.Declaration == nil {
		var err error
		current, err = c.game.FillRules(rules.Default())
		if err != nil {
			return nil, err
		}
	}
	values, err := ruleValues(c.declared().Rules, current.Game)
	return godot.Array{string(c.declared().JSON()), values}, err
}

// ruleValues returns each rule by its path, with its declared type. A replay may lack one, or give it another type;
// that reads as zero.
func ruleValues(declared []decl.Rule, tables rules.GameRules) (godot.Dictionary, error) {
	var document struct{ Game map[string]map[string]any }
	if err := toml.Unmarshal(tables.TOML(), &document); err != nil {
		return nil, fmt.Errorf("the game's rules: %w", err)
	}
	values := godot.Dictionary{}
	for _, rule := range declared {
		value := document.Game[rule.Table][rule.Key]
		if !rule.List {
			values[rule.Path()] = ruleValue(rule.Type, value)
			continue
		}
		entries, _ := value.([]any)
		list := make(godot.Array, len(entries))
		for i, entry := range entries {
			list[i] = ruleValue(rule.Type, entry)
		}
		values[rule.Path()] = list
	}
	return values, nil
}

func ruleValue(t decl.Type, value any) any {
	switch t {
	case decl.Bool:
		return value == true
	case decl.Int64:
		whole, _ := value.(int64)
		return whole
	case decl.Float64:
		return tomlNumber(value)
	case decl.Vec3:
		if parts, _ := value.([]any); len(parts) == 3 {
			return godot.Vector3{X: float32(tomlNumber(parts[0])), Y: float32(tomlNumber(parts[1])), Z: float32(tomlNumber(parts[2]))}
		}
		return godot.Vector3{}
	default:
		text, _ := value.(string)
		return text
	}
}

func tomlNumber(value any) float64 {
	if whole, ok := value.(int64); ok {
		return float64(whole)
	}
	number, _ := value.(float64)
	return number
}
