package cli

import (
	"math"
	"strconv"

	"github.com/salient-net/salient/core/recording/replay"
	"github.com/salient-net/salient/core/sim/decl"
)

// describeGameEvent exports one of a game's own events, which happened at a position.
func describeGameEvent(e *replay.Event, declared *decl.Event, at []float64) exportedEvent {
	event := exportedEvent{Kind: gameEventKind, Name: declared.Path(), Player: e.Target, Team: e.Team, At: at, Arguments: map[string]any{}}
	if !e.Actor.IsPlayer() {
		event.Entity = e.Actor
	}
	for i := range declared.Arguments.Fields {
		f := &declared.Arguments.Fields[i]
		event.Arguments[f.Path()] = fieldJSON(f, e.Words[:])
	}
	return event
}

// fieldJSON returns a field's value. A vector is a list of its numbers, and an array a list of its values.
func fieldJSON(f *decl.Field, words []uint32) any {
	values := make([]any, max(f.Length, 1))
	for i := range values {
		parts := make([]any, f.Type.Parts())
		for j := range parts {
			parts[j] = partJSON(f, words, i*len(parts)+j)
		}
		values[i] = parts
		if len(parts) == 1 {
			values[i] = parts[0]
		}
	}
	if f.Length == 0 {
		return values[0]
	}
	return values
}

func partJSON(f *decl.Field, words []uint32, part int) any {
	if f.Type.IsFloat() {
		switch value := f.Float(words, part); {
		case math.IsNaN(value) || math.IsInf(value, 0): // JSON has no such numbers
			return strconv.FormatFloat(value, 'g', -1, 64)
		case f.Type == decl.Float64:
			return value
		default:
			return float32(value) // which prints with fewer digits
		}
	}
	switch value := f.Int(words, part); {
	case f.Type == decl.Bool:
		return value != 0
	case f.Type == decl.Angle:
		return float64(value) * 360 / (1 << 16)
	case f.Type == decl.Name && value < int64(len(f.Names)):
		return f.Names[value]
	case f.Type == decl.Name:
		return ""
	default:
		return value
	}
}
