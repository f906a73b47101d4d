// Command probe is an extension that uses every feature of the binding, for probe.gd to check.
package main

import (
	"errors"

	"github.com/salient-net/salient/gdext/internal/godot"
)

type mood int

type probe struct{ self godot.Object }

var living int

func (*probe) Free() { living-- }

func echo[T any](_ *probe, value T) T { return value }

func init() {
	godot.Register("Probe", "Node",
		func(self godot.Object) *probe { living++; return &probe{self: self} },
		godot.Enum("Mood", map[string]mood{"MOOD_CALM": 0, "MOOD_CROSS": 7}),
		godot.Method("living", func(*probe) int { return living }),
		godot.Method("echo_bool", echo[bool], "value"),
		godot.Method("echo_int", echo[int64], "value"),
		godot.Method("echo_float", echo[float64], "value"),
		godot.Method("echo_string", echo[string], "value"),
		godot.Method("echo_mood", echo[mood], "value"),
		godot.Method("echo_bytes", echo[[]byte], "value"),
		godot.Method("echo_vector2", echo[godot.Vector2], "value"),
		godot.Method("echo_vector3", echo[godot.Vector3], "value"),
		godot.Method("bad_utf8", func(*probe) string { return "a\xffb" }),
		godot.Method("count", func(_ *probe, n int) []int32 { return make([]int32, n) }, "n"),
		godot.Method("nested", func(*probe) godot.Dictionary {
			return godot.Dictionary{"b": uint8(200), "a": godot.Array{
				nil, "text", []int32{1, -2}, []int64{1 << 40}, []godot.Vector2{{X: 1, Y: 2}},
				[]godot.Vector3{{X: 1}, {Z: 3}}, []godot.Color{{R: 1, A: 0.5}}, []float32{0.5, -2}, []string{"żółw", "", "x"},
			}}
		}),
		godot.Method("own_name", func(p *probe) string { return godot.Ask[string](p.self, "get_name") }),
		godot.Method("fail", func(*probe) (string, error) { return "ignored", errors.New("on purpose") }),
		godot.Method("follow_nil", func(*probe) int { var none *probe; return len(godot.Ask[string](none.self, "get_name")) }),
	)
}

func main() {}
