package godot

import "unsafe"

// A virtual overrides a virtual method of the engine. Its arguments and result are in the engine's memory, where every
// integer is an int64 and every real a float64.
type virtual func(self Instance, values *unsafe.Pointer, result unsafe.Pointer)

// A Sound is an endless sound that is made as it plays.
type Sound interface {
	Instance
	// Mix fills the next frames, each a left and a right sample at the audio server's mix rate. The engine calls it on
	// its audio thread, so it must be quick, and must not call the engine or keep the slice.
	Mix(frames []Vector2)
}

// RegisterSound declares a class that extends AudioStreamPlayback. Unlike an AudioStreamGenerator, it needs no buffer
// to be kept full, so it adds no delay and plays on while the main thread is stuck.
func RegisterSound[T Sound](name string, create func() T, members ...Member) {
	Register(name, "AudioStreamPlayback", func(Object) T { return create() }, members...)
	nothing := func(Instance, *unsafe.Pointer, unsafe.Pointer) {}
	classes[len(classes)-1].virtuals = map[string]virtual{
		"_start":                 nothing,
		"_stop":                  nothing,
		"_is_playing":            func(_ Instance, _ *unsafe.Pointer, result unsafe.Pointer) { *(*bool)(result) = true },
		"_get_playback_position": func(_ Instance, _ *unsafe.Pointer, result unsafe.Pointer) { *(*float64)(result) = 0 },
		"_mix":                   mix,
	}
}

// mix serves _mix(buffer, rate_scale, frames). A sound that is live cannot follow the rate's scale.
func mix(self Instance, values *unsafe.Pointer, result unsafe.Pointer) {
	arguments := unsafe.Slice(values, 3)
	buffer, count := *(**Vector2)(arguments[0]), *(*int64)(arguments[2])
	*(*int64)(result) = count
	self.(Sound).Mix(unsafe.Slice(buffer, count))
}
