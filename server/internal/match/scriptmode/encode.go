package scriptmode

import (
	"errors"
	"fmt"
	"math"
	"strconv"

	"github.com/salient-net/salient/core/game/scripted"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file writes a script's values as the JSON that Godot's JSON.to_native reads, which keeps their types. Nothing
// here allocates but to grow its buffer, as the shown variables are written again and again to find their changes.

// maxNesting also ends the writing of a collection that contains itself.
const maxNesting = 16

var (
	errTooLarge = fmt.Errorf("it takes more than the %d bytes of one message", wire.MaxGameBytes)
	errTooDeep  = errors.New("its collections are nested too deep, or contain themselves")
)

// appendValue appends a value to a message. It stops with an error soon after the message has grown too large.
func (r *runner) appendValue(data []byte, v script.Value, depth int) ([]byte, error) {
	switch kind := v.Kind(); {
	case len(data) > wire.MaxGameBytes || kind.IsText() && len(v.Text()) > wire.MaxGameBytes:
		return data, errTooLarge
	case kind == script.KindNull:
		return append(data, "null"...), nil
	case kind == script.KindBool:
		return strconv.AppendBool(data, v.Bool()), nil
	case kind == script.KindInt:
		return appendInt(data, v.Int()), nil
	case kind == script.KindHandle && scripted.CanBeSent(v.Type()):
		return appendInt(data, int64(r.EntityID(sim.ID(v.Handle())))), nil
	case kind == script.KindFloat:
		return append(appendFloat(append(data, `"f:`...), v.Float(), 64), '"'), nil
	case kind == script.KindString:
		return appendText(data, "s:", v.Text()), nil
	case kind == script.KindStringName:
		return appendText(data, "sn:", v.Text()), nil
	case kind.Parts() > 0:
		return appendVector(data, v), nil
	case !isCollection(v):
		return data, fmt.Errorf("clients cannot be sent %s", v.Type())
	case depth == maxNesting:
		return data, errTooDeep
	}
	return r.appendCollection(data, v, depth)
}

func isCollection(v script.Value) bool { return v.Kind().IsList() || v.Kind() == script.KindDictionary }

// appendTyped is appendValue for what a variable or a collection of some type holds. A null handle is the id 0.
func (r *runner) appendTyped(data []byte, v script.Value, t *script.Type, depth int) ([]byte, error) {
	if t != nil && t.Kind == script.KindHandle && v.Kind() == script.KindNull {
		return appendInt(data, 0), nil
	}
	return r.appendValue(data, v, depth)
}

func (r *runner) appendCollection(data []byte, v script.Value, depth int) (_ []byte, err error) {
	t := v.Type()
	data = openCollection(data, t)
	if t.Kind == script.KindDictionary {
		for key, item := range v.Table().All {
			data, err = r.appendEntry(data, t, key, item, depth+1)
			if err != nil {
				break
			}
		}
	} else {
		for _, item := range v.Items() {
			data, err = r.appendEntry(data, t, script.Value{}, item, depth+1)
			if err != nil {
				break
			}
		}
	}
	return closeCollection(data, t), err
}

// appendEntry appends an element of an array, or a key of a dictionary with its value.
func (r *runner) appendEntry(data []byte, t *script.Type, key, item script.Value, depth int) (_ []byte, err error) {
	if data[len(data)-1] != '[' {
		data = append(data, ',')
	}
	if t.Kind == script.KindDictionary {
		data, err = r.appendTyped(data, key, t.Key, depth)
		if err != nil {
			return data, err
		}
		data = append(data, ',')
	}
	return r.appendTyped(data, item, t.Elem, depth)
}

// sentType returns the name of a type as a client has it, or "" for any.
func sentType(t *script.Type) string {
	switch {
	case t == nil || t.Kind == script.KindVariant:
		return ""
	case t.Kind == script.KindInt || t.Kind == script.KindHandle:
		return "int"
	case t.Kind.IsList():
		return "Array"
	case t.Kind == script.KindDictionary:
		return "Dictionary"
	}
	return t.Name
}

func isPlainArray(t *script.Type) bool { return t.Kind.IsList() && sentType(t.Elem) == "" }

func openCollection(data []byte, t *script.Type) []byte {
	if isPlainArray(t) {
		return append(data, '[')
	}
	data = appendField(append(data, '{'), "type", sentType(t))
	if t.Kind == script.KindDictionary {
		data = appendField(data, "key_type", sentType(t.Key))
		data = appendField(data, "value_type", sentType(t.Elem))
	} else {
		data = appendField(data, "elem_type", sentType(t.Elem))
	}
	return append(data, `"args":[`...)
}

func closeCollection(data []byte, t *script.Type) []byte {
	if isPlainArray(t) {
		return append(data, ']')
	}
	return append(data, "]}"...)
}

// appendField appends a key with a text and a comma, unless the text is empty.
func appendField(data []byte, key, text string) []byte {
	if text == "" {
		return data
	}
	data = append(appendText(data, "", key), ':')
	return append(appendText(data, "", text), ',')
}

func appendInt(data []byte, n int64) []byte {
	return append(strconv.AppendInt(append(data, `"i:`...), n, 10), '"')
}

// appendFloat writes an infinity as a number too large to hold, and NaN as 0, since JSON has neither.
func appendFloat(data []byte, x float64, bits int) []byte {
	switch {
	case math.IsNaN(x):
		return append(data, '0')
	case math.IsInf(x, 1):
		return append(data, "1e400"...)
	case math.IsInf(x, -1):
		return append(data, "-1e400"...)
	}
	return strconv.AppendFloat(data, x, 'g', -1, bits)
}

func appendVector(data []byte, v script.Value) []byte {
	data = append(appendField(append(data, '{'), "type", v.Type().Name), `"args":[`...)
	for i := range v.Kind().Parts() {
		if i > 0 {
			data = append(data, ',')
		}
		if part := v.Part(i); part.Kind() == script.KindInt {
			data = strconv.AppendInt(data, part.Int(), 10)
		} else {
			data = appendFloat(data, part.Float(), 32)
		}
	}
	return append(data, "]}"...)
}

// appendText appends a prefix and a text as one string of JSON.
func appendText(data []byte, prefix, text string) []byte {
	const hex = "0123456789abcdef"
	data = append(append(data, '"'), prefix...)
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			data = append(data, '\\', b)
		case b < ' ':
			data = append(data, '\\', 'u', '0', '0', hex[b>>4], hex[b&15])
		default:
			data = append(data, b)
		}
	}
	return append(data, '"')
}
