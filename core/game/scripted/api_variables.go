package scripted

import (
	"math"
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/sim/decl"
)

// matchVariables returns the methods that read and set the variables of the match.
func matchVariables() []script.Method { return variables(matchHolder, "match_") }

// variables returns the methods that read and set a holder's variables, of any mechanic in GDScript or in Go.
func variables(holder, infix string) (methods []script.Method) {
	example := map[string]string{playerHolder: "grapple.hooked", entityHolder: "mine.armed", matchHolder: "wind.strength"}[holder]
	for _, typeName := range []string{"bool", "int", "float", "Vector3"} {
		variable, suffix := lookup("variable", variableTable(holder, typeName)), infix+strings.ToLower(typeName)
		methods = append(methods, script.Method{
			Name: "get_" + suffix, Params: params(variable), Result: typeName,
			Doc: `Returns a variable of any mechanic, named as in &"` + example + `". A client reads 0 for one that it is not shown.`,
			Func: func(c *script.Call) {
				r := referenceOf(c)
				if words := wordsOf(c, holder, r); words != nil {
					c.Return(readField(&r.field, words))
				}
			},
		}, script.Method{
			Name: "set_" + suffix, Params: params(variable, param("value", typeName)),
			Doc:  "Sets a variable of any mechanic: at once for the hook's own player or entity, and otherwise when it has returned.",
			Func: func(c *script.Call) { setVariable(c, holder) },
		})
	}
	return methods
}

// wordsOf returns those of the receiver or of the match, or nil if the receiver does not have the variable.
func wordsOf(c *script.Call, holder string, r *reference) []uint32 {
	if r.missing {
		return nil
	}
	switch holder {
	case matchHolder:
		return hostOf(c).MatchWords()[:]
	case playerHolder:
		if p := findPlayer(c); p != nil {
			return p.Words[:]
		}
		if neighbour(c) != nil {
			if words := workerOf(c).step.DrawnWords(selfID(c)); words != nil {
				return words[:]
			}
		}
	default:
		if e := findEntity(c); e != nil && e.Kind == r.kind {
			return e.Words[:]
		}
	}
	return nil
}

func readField(f *decl.Field, words []uint32) script.Value {
	switch {
	case f.Type == decl.Bool:
		return script.Bool(f.Bits(words, 0) != 0)
	case f.Type == decl.Vec3:
		return script.Vector3(geom.V(float32(f.Float(words, 0)), float32(f.Float(words, 1)), float32(f.Float(words, 2))))
	case f.Type.IsFloat():
		return script.Float(f.Float(words, 0))
	}
	return script.Int(f.Int(words, 0))
}

// writeField holds a number within what a narrow field of a Go mechanic can have.
func writeField(f *decl.Field, words []uint32, v script.Value) {
	switch unused := 64 - 8*f.Type.PartBytes(); {
	case f.Type == decl.Vec3:
		for part := range 3 {
			f.SetFloat(words, part, v.Part(part).Float())
		}
	case f.Type.IsFloat():
		f.SetFloat(words, 0, v.Float())
	case f.Type.IsSigned():
		f.SetBits(words, 0, uint64(min(max(v.Int(), math.MinInt64>>unused), math.MaxInt64>>unused)))
	default:
		f.SetBits(words, 0, min(uint64(max(v.Int(), 0)), math.MaxUint64>>unused))
	}
}

func setVariable(c *script.Call, holder string) {
	r, target := referenceOf(c), selfID(c)
	words := wordsOf(c, holder, r)
	w, inMechanic := c.Context().(*worker)
	switch {
	case words == nil:
		return
	case holder == matchHolder:
		target = 0
	case inMechanic && (target == w.own || w.justSpawned(target) != nil):
		writeField(&r.field, words, c.Arg(1))
		return
	}
	var room [decl.PlayerWords]uint32
	var commands [4]sim.Command
	writeField(&r.field, room[:], c.Arg(1))
	for _, command := range sim.AppendSet(commands[:0], target, &r.field, room[:]) {
		order(c, command)
	}
}
