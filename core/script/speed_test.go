package script_test

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/salient-net/salient/core/script"
)

var speedFunctions = strings.Fields(`integers floats vectors steering trigonometry calls objects arrays dictionaries
	strings sorting`)

// speedRuns is how often each function runs on each side. The fastest run counts.
const speedRuns = 15

const timingScript = `
func _init() -> void:
	for function: String in "%s".split(" "):
		var best := 1 << 60
		var result := 0
		for run in %d:
			var start := Time.get_ticks_usec()
			result = call(function)
			best = mini(best, Time.get_ticks_usec() - start)
		print("timed ", function, " ", best, " ", result)
	quit()
`

// BenchmarkAgainstGodot reports how many times as fast as Godot's the machine is on the same functions. Run it with
// -benchtime 1x, and with the path of Godot in GODOT.
func BenchmarkAgainstGodot(b *testing.B) {
	source := readFile(b, "testdata/speed.gd")
	file := filepath.Join(b.TempDir(), "speed.gd")
	check(b, os.WriteFile(file, fmt.Appendf([]byte(source), timingScript, strings.Join(speedFunctions, " "), speedRuns), 0o600))
	ctx, cancel := context.WithTimeout(b.Context(), time.Minute)
	defer cancel()
	output, err := exec.CommandContext(ctx, os.Getenv("GODOT"), "--headless", "--script", file).CombinedOutput()
	if err != nil {
		b.Fatalf("running $GODOT: %v\n%s", err, output)
	}
	s := mustCompile(b, source)
	m := script.NewMachine(script.TestLimits)
	in := newInstance(b, s, m)
	for _, name := range speedFunctions {
		b.Run(name, func(b *testing.B) {
			var microseconds, want int64
			_, line, _ := bytes.Cut(output, []byte("timed "+name+" "))
			if _, err := fmt.Sscan(string(line), &microseconds, &want); err != nil {
				b.Fatalf("Godot did not time it:\n%s", output)
			}
			best := time.Hour
			for range speedRuns {
				start := time.Now()
				got, err := m.Call(in, s.Hook(name), nil)
				best = min(best, time.Since(start))
				if err != nil || got.Int() != want {
					b.Fatalf("got %d, %v; Godot gives %d", got.Int(), err, want)
				}
			}
			b.ReportMetric(float64(best), "ns/op")
			b.ReportMetric(float64(best)/float64(m.Steps()), "ns/step")
			b.ReportMetric(float64(microseconds)*1000/float64(best), "x-godot")
		})
	}
}

// BenchmarkTickOfMechanics makes the 640 calls of 128 players with five mechanics each.
func BenchmarkTickOfMechanics(b *testing.B) {
	jump, grapple := loadMechanic(b, sample(b, "double_jump")), loadMechanic(b, sample(b, "grapple"))
	jump.world.players[1].onFloor = true
	grapple.world.players[1].pressed = grappleButton
	b.ReportAllocs()
	for b.Loop() {
		for range 320 {
			if jump.step() != nil || grapple.step() != nil {
				b.Fatal("a mechanic failed")
			}
		}
	}
}
