package script_test

import "testing"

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
