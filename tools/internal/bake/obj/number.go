package obj

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"strconv"
)

func parseNumber(word []byte) (float64, error) {
	value, err := strconv.ParseFloat(string(word), 64)
	switch {
	case bytes.IndexByte(word, ',') >= 0:
		return 0, fmt.Errorf("%.40q has a comma; export with decimal points, and spaces between numbers", word)
	case math.IsNaN(value) || math.IsInf(value, 0):
		return 0, fmt.Errorf("%.40q is not a finite number", word)
	case err != nil:
		return 0, fmt.Errorf("%.40q is not a number", word)
	}
	return value, nil
}

// parseIndex turns a reference to one of count vertices into an index. References count from 1,
// or backward from -1.
func parseIndex(word []byte, count int) (int, error) {
	reference, err := strconv.Atoi(string(word))
	switch {
	case err != nil:
		return 0, fmt.Errorf("%.40q is not a vertex number", word)
	case reference == 0:
		return 0, errors.New("a face names vertex 0, but vertices count from 1")
	case reference > count || reference < -count:
		return 0, fmt.Errorf("a face names vertex %d, but only %d come before it", reference, count)
	case reference < 0:
		return count + reference, nil
	}
	return reference - 1, nil
}
