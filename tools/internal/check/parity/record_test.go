package parity

import (
	"bytes"
	"testing"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/sim"
)

func TestTheSameSeedRecordsTheSameTrace(t *testing.T) {
	var files [3][]byte
	for i, seed := range []uint64{1, 1, 2} {
		var err error
		files[i], err = skirmish(seed).Record(t.Context())
		if err != nil {
			t.Fatal(err)
		}
	}
	if same, other := bytes.Equal(files[0], files[1]), bytes.Equal(files[0], files[2]); !same || other {
		t.Errorf("equal with the same seed: %v; with another: %v", same, other)
	}
}

func TestABotsControlsBecomeItsInput(t *testing.T) {
	got := client.Controls{Right: -2, Forward: 0.25, Yaw: 3, Pitch: 4, Buttons: sim.Use, Slot: 2}.Input()
	if want := (sim.Input{Right: -sim.MaxAxis, Forward: 32, Yaw: 3, Pitch: 4, Buttons: sim.Use, Slot: 2}); got != want {
		t.Errorf("got %+v", got)
	}
}
