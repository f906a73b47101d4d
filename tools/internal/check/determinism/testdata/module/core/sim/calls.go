package sim

import (
	"maps"
	renamed "math"
	"reflect"
	"slices"
	"time"

	"github.com/chewxy/math32"
)

var Functions = []any{
	renamed.Sin,   // want: math.Sin
	renamed.Cos,   // want: math.Cos
	renamed.Tan,   // want: math.Tan
	renamed.Atan2, // want: math.Atan2
	renamed.Exp,   // want: math.Exp
	renamed.Log,   // want: math.Log
	renamed.Pow,   // want: math.Pow
	renamed.FMA,   // want: math.FMA
	renamed.Hypot, // want: math.Hypot
	math32.Sin,    // want: math32.Sin
	renamed.Sqrt, renamed.Floor, math32.Sqrt, renamed.Pi,
}

func Clock() time.Duration {
	start := time.Now() // want: time.Now
	_ = start.After(start)
	return time.Since(start) + time.Second // want: time.Since
}

type scores map[string]int

func Order(m scores, list []int) {
	for range m { // want: range over a map
	}
	for range maps.Keys(m) { // want: maps.Keys
	}
	reflect.ValueOf(m).MapKeys() // want: MapKeys
	for _, key := range slices.Sorted(maps.Keys(m)) {
		m[key]++
	}
	for range list {
	}
}

func GenericOrder[M ~map[int]int, S ~[]int](m M, s S) {
	for range m { // want: range over a map
	}
	for range s {
	}
}

func Schedule(c chan int) {
	go close(c) // want: go statement
	select {    // want: select statement
	case <-c:
	default:
	}
}
