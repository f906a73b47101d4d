package lobby

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/salient-net/salient/core/netcode/wire"
)

// The limits of an answer. The largest real one is a result of 2,048 lines.
const (
	maxAnswerBytes = 4 << 20
	// maxAnswerValues keeps a list of empty entries from taking a hundred times its size once decoded.
	maxAnswerValues = 1 << 16
)

// decodeAnswer fills out from a body, which may have been cut at one byte over the limit. Whatever text it gives is printable.
func decodeAnswer(body []byte, out any) error {
	if len(body) > maxAnswerBytes {
		return fmt.Errorf("it is over the limit of %d bytes", maxAnswerBytes)
	}
	if count := countValues(body); count > maxAnswerValues {
		return fmt.Errorf("it has %d values; the limit is %d", count, maxAnswerValues)
	}
	if json.Unmarshal(body, out) != nil {
		return errors.New("it is not the expected JSON")
	}
	makePrintable(reflect.ValueOf(out))
	return nil
}

// countValues counts the commas outside strings, of which there is about one for each value.
func countValues(body []byte) (count int) {
	for i, quoted := 0, false; i < len(body); i++ {
		switch {
		case body[i] == '\\':
			i++
		case body[i] == '"':
			quoted = !quoted
		case body[i] == ',' && !quoted:
			count++
		}
	}
	return count
}

func makePrintable(v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer:
		makePrintable(v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if v.Type().Field(i).IsExported() {
				makePrintable(v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			makePrintable(v.Index(i))
		}
	case reflect.String:
		v.SetString(wire.Printable(v.String()))
	default:
	}
}
