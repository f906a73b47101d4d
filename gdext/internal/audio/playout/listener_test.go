package playout

import (
	"encoding/binary"
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/capture"
	"github.com/salient-net/salient/gdext/internal/audio/speechtest"
)

func oneSecond(t testing.TB) []timedFrame {
	return speak(t, speechtest.Orders(t, audio.Rate)[:audio.Rate], audio.Rate, capture.Always)
}

func TestASpeakerIsListedUntilTheyStopEvenWithNoLastPacket(t *testing.T) {
	sent := oneSecond(t)
	for _, arrived := range [][]timedFrame{sent, sent[:len(sent)-1]} {
		ear := newEar(t, audio.Rate, arrived)
		ear.listen(900 * ms)
		if speaker := ear.Speakers()[radio]; speaker.ID != 7 {
			t.Errorf("the speaker is %+v", speaker)
		}
		ear.listen(300 * ms)
		// A straggler does not begin another talk spurt.
		ear.Push(sent[len(sent)-3].Frame)
		if ear.Speakers() != [Streams]Speaker{} || speechtest.Level(ear.listen(100*ms)) > -100 {
			t.Errorf("after the end, the speakers are %v", ear.Speakers())
		}
	}
}

func TestAPlayersVolumeAndMuteApplyAtOnce(t *testing.T) {
	sent := oneSecond(t)
	levelAt := func(gain float32) float64 {
		ear := newEar(t, audio.Rate, sent)
		ear.listen(200 * ms)
		ear.SetGains(map[sim.ID]float32{7: gain, 8: 0})
		return speechtest.Level(ear.listen(time.Second))
	}
	full, half := levelAt(1), levelAt(0.5)
	if muted := levelAt(0); math.Abs(full-half-6) > 1 || muted > -100 {
		t.Errorf("the levels are %.0f, %.0f and %.0f dB", full, half, muted)
	}
}

func TestACrowdTakesOnlyTheStreamsOfItsKindAndAllocatesNothing(t *testing.T) {
	sent := oneSecond(t)
	ear := newEar(t, 48000, nil)
	ear.SetProximity(0, true)
	out := make([]float32, 960)
	allocations := testing.AllocsPerRun(40, func() {
		frame := sent[0].Frame
		sent = sent[1:]
		for frame.Speaker = 1; frame.Speaker <= 200; frame.Speaker++ {
			ear.Push(frame)
		}
		for i := range Streams {
			ear.Read(i, out)
		}
	})
	var ids []sim.ID
	for _, speaker := range ear.Speakers() {
		ids = append(ids, speaker.ID)
	}
	if allocations > 0 || !slices.Equal(ids, []sim.ID{1, 2, 3, 4, 0, 0, 0, 0}) {
		t.Errorf("%v allocations, and the speakers %v", allocations, ids)
	}
}

// Each record of the input is a packet: its size, its flags, its number, and its bytes.
func FuzzPackets(f *testing.F) {
	sent := oneSecond(f)
	var valid []byte
	for _, frame := range slices.Delete(slices.Clone(sent[:12]), 5, 6) {
		valid = binary.LittleEndian.AppendUint16(append(valid, byte(len(frame.Opus)), 0x10), frame.Seq)
		valid = append(valid, frame.Opus...)
	}
	f.Add(valid)
	f.Add([]byte{1, 0x10, 0, 0, 0x48, 1, 0x70, 2, 0, 0x48, 0, 0x11, 0xff, 0x7f, 3, 0x30, 0, 0x80, 0xfb, 0xff, 0xff})
	f.Fuzz(func(t *testing.T, input []byte) {
		ear := newEar(t, 22050, nil)
		for len(input) >= 4 {
			size, flags := min(int(input[0]), len(input)-4), input[1]
			ear.Push(voice.Frame{Speaker: 7, End: flags&1 != 0, Seq: binary.LittleEndian.Uint16(input[2:]), Opus: input[4:][:size]})
			input = input[4+size:]
			for _, sample := range ear.listen(time.Duration(flags>>3) * 10 * ms) {
				if !(sample > -4 && sample < 4) {
					t.Fatalf("a sample is %v", sample)
				}
			}
		}
		ear.listen(5 * time.Second)
		if ear.Speakers() != [Streams]Speaker{} {
			t.Fatal("the speaker never stops")
		}
		before := ear.Stats()
		for _, frame := range sent[:10] {
			ear.Push(frame.Frame)
		}
		ear.listen(250 * ms)
		if after := ear.Stats(); after.Frames-after.Concealed-(before.Frames-before.Concealed) != 10 {
			t.Fatalf("sound packets afterwards took the counts from %+v to %+v", before, after)
		}
	})
}
