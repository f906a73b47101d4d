package lobby

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/salient-net/salient/core/netcode/wire"
)

// The limits of a response. The largest real one is a match result of 2,048 lines.
const (
	maxResponseBytes = 4 << 20
	// maxResponseValues stops a list of empty entries from growing a hundredfold when it is decoded.
	maxResponseValues = 1 << 16
)

// decodeResponse parses a JSON body into out, and makes every string in it printable. The caller reads at
// most one byte more than the limit.
func decodeResponse(body []byte, out any) error {
	if len(body) > maxResponseBytes {
		return fmt.Errorf("it is over the limit of %d bytes", maxResponseBytes)
	}
	if count := countValues(body); count > maxResponseValues {
		return fmt.Errorf("it has %d values; the limit is %d", count, maxResponseValues)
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
