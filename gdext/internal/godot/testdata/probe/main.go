// Command probe is an extension that uses every feature of the binding, for probe.gd to check.
package main

import (
	"errors"
	"runtime"

	"github.com/salient-net/salient/gdext/internal/godot"
)

type mood int

type probe struct {
	self    godot.Object
	volume  float32
	mood    mood
	seconds float64
}

var (
	living int
	rang   = godot.NewSignal("rang", godot.Arg[string]("text"), godot.Arg[godot.Vector3]("place"))
)

func (*probe) Notify(godot.Notification) {}
func (*probe) Free()                     { living-- }

func echo[T any](_ *probe, value T) T { return value }

func init() {
	godot.Register("Probe", "Node",
		func(self godot.Object) *probe { living++; return &probe{self: self, volume: 0.5} },
		godot.Enum("Mood", map[string]mood{"MOOD_CALM": 0, "MOOD_CROSS": 7}),
		godot.Group("Sound", "sound_"),
		godot.Property("sound_volume", godot.Range(0, 1, 0.25), func(p *probe) *float32 { return &p.volume }),
		godot.Property("mood", godot.Hint{}, func(p *probe) *mood { return &p.mood }),
		rang,
		godot.Virtual("_process", func(p *probe, delta float64) { p.seconds += delta }, "delta"),
		godot.Method("seconds", func(p *probe) float64 { return p.seconds }),
		godot.Method("living", func(*probe) int { return living }),
		godot.Method("echo_bool", echo[bool], "value"),
		godot.Method("echo_int", echo[int64], "value"),
		godot.Method("echo_float", echo[float64], "value"),
		godot.Method("echo_string", echo[string], "value"),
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
		godot.Method("ring", func(p *probe, text string) { p.self.Emit(rang, text, godot.Vector3{Y: 2}) }, "text"),
		godot.Method("collect_garbage", func(*probe) { runtime.GC() }),
		godot.Method("ring_wrongly", func(p *probe) { p.self.Emit(rang, 1) }),
		godot.Method("fail", func(*probe) (string, error) { return "ignored", errors.New("on purpose") }),
		godot.Method("follow_nil", func(*probe) int { var none *probe; return int(none.mood) }),
	)
}

func main() {}
