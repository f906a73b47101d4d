package capture

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/opus"
	"github.com/salient-net/salient/gdext/internal/audio/speechtest"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const second = audio.Rate

var allSteps = speexdsp.Steps{EchoCancelling: true, NoiseSuppression: true, GainControl: true}

// A tap is a sender, and all that it has sent.
type tap struct {
	*Sender
	rate   int
	frames []voice.Frame
}

func newTap(t *testing.T, rate int, settings Settings) *tap {
	t.Helper()
	tap := &tap{rate: rate}
	tap.Sender = NewSender(func(frame voice.Frame) {
		frame.Opus = slices.Clone(frame.Opus)
		tap.frames = append(tap.frames, frame)
	})
	tap.Set(settings)
	if err := tap.Open(rate, rate); err != nil {
		t.Fatal(err)
	}
	return tap
}

// say writes in pieces that are no whole number of blocks.
func (tap *tap) say(heard, played []float32) *tap {
	played = speechtest.Mix(make([]float32, len(heard)), played)
	for at := 0; at < len(heard); at += tap.rate / 86 {
		end := min(at+tap.rate/86, len(heard))
		tap.Write(heard[at:end], played[at:end])
	}
	return tap
}

// sound decodes each frame at its own place, with silence for those that were not sent.
func (tap *tap) sound() (samples []float32) {
	decoder := opus.NewDecoder()
	var frame audio.Frame
	for _, sent := range tap.frames {
		samples = append(samples, make([]float32, int(sent.Seq)*audio.FrameSamples-len(samples))...)
		decoder.Decode(sent.Opus, &frame)
		for _, sample := range frame {
			samples = append(samples, float32(sample)/(1<<15))
		}
		if sent.End {
			decoder.Reset()
		}
	}
	return samples
}

// echoOf returns a sound as a microphone hears it from loudspeakers: 90 ms late, with a room's reflections.
func echoOf(played []float32) []float32 {
	echo := make([]float32, len(played))
	for _, path := range []struct {
		ms   int
		gain float32
	}{{90, 0.6}, {97, -0.3}, {111, 0.2}, {138, -0.1}, {171, 0.04}} {
		for i := path.ms * second / 1000; i < len(echo); i++ {
			echo[i] += path.gain * played[i-path.ms*second/1000]
		}
	}
	return speechtest.Mix(echo, speechtest.Noise(len(echo), -70, 1))
}

func TestSpeechAtAnyRateComesThroughWithinTheRelaysLimits(t *testing.T) {
	said := speechtest.Orders(t, second)[:4*second]
	for _, rate := range []int{8000, 44100, 192000} {
		tap := newTap(t, rate, Settings{Steps: allSteps, Trigger: Always}).say(speechtest.Resample(t, said, second, rate), nil)
		var bytes int
		for _, frame := range tap.frames {
			bytes += len(frame.Opus)
		}
		c := speechtest.Compare(said, tap.sound(), second)
		kbps := float64(bytes) * 8 * 50 / 1000 / float64(len(tap.frames))
		t.Logf("%d Hz: %v, %.1f kbps", rate, c, kbps)
		if c.Likeness < 0.9 || c.MedianDelay() > 25*time.Millisecond || kbps > 23 || len(tap.frames) < 199 || len(tap.frames) > 200 {
			t.Errorf("%d Hz gave %d frames", rate, len(tap.frames))
		}
	}
	if err := NewSender(nil).Open(0, 48000); err == nil {
		t.Error("a microphone of 0 Hz was opened")
	}
}

func TestEchoIsCancelledAndThePlayerIsStillHeardOverIt(t *testing.T) {
	played := speechtest.Reply(t, second)[:13*second]
	said := speechtest.Orders(t, second)[:5*second]
	heard := speechtest.Mix(echoOf(played), slices.Concat(make([]float32, 8*second), said))
	measure := func(on bool) (echoDB, likeness float64) {
		steps := speexdsp.Steps{EchoCancelling: on}
		sound := newTap(t, second, Settings{Steps: steps, Trigger: Always}).say(heard, played).sound()
		return speechtest.Level(sound[4*second : 8*second]), speechtest.Compare(said, sound[8*second:], second).Likeness
	}
	rawDB, rawLikeness := measure(false)
	echoDB, likeness := measure(true)
	t.Logf("echo from %.0f to %.0f dB; likeness while both talk from %.2f to %.2f", rawDB, echoDB, rawLikeness, likeness)
	if echoDB > rawDB-25 || likeness < speechtest.Recognizable || likeness < rawLikeness+0.1 {
		t.Fail()
	}
}

func TestEchoIsCancelledAgainAfterTheMicrophoneStalls(t *testing.T) {
	played := speechtest.Reply(t, second)[:14*second]
	heard := echoOf(played)
	tap := newTap(t, second, Settings{Steps: speexdsp.Steps{EchoCancelling: true}, Trigger: Always})
	const stall = second / 4
	tap.Write(nil, played[:stall])
	sound := tap.say(heard[stall:], played[stall:]).sound()
	if echoDB, rawDB := speechtest.Level(sound[10*second:]), speechtest.Level(heard[10*second:]); echoDB > rawDB-20 {
		t.Errorf("the echo went from %.0f to %.0f dB", rawDB, echoDB)
	}
}

func TestNoiseIsSuppressedAndSpeechIsNot(t *testing.T) {
	said := speechtest.Orders(t, second)[:5*second]
	heard := speechtest.Mix(speechtest.Noise(9*second, -42, 1), slices.Concat(make([]float32, 4*second), said))
	measure := func(on bool) (noiseDB, speechDB, likeness float64) {
		steps := speexdsp.Steps{NoiseSuppression: on}
		sound := newTap(t, second, Settings{Steps: steps, Trigger: Always}).say(heard, nil).sound()
		speech := sound[4*second:]
		return speechtest.Level(sound[2*second : 4*second]), speechtest.Level(speech), speechtest.Compare(said, speech, second).Likeness
	}
	rawNoiseDB, rawSpeechDB, _ := measure(false)
	noiseDB, speechDB, likeness := measure(true)
	t.Logf("noise from %.0f to %.0f dB, speech from %.0f to %.0f dB, likeness %.2f", rawNoiseDB, noiseDB, rawSpeechDB, speechDB, likeness)
	if noiseDB > rawNoiseDB-15 || speechDB < rawSpeechDB-3 || likeness < speechtest.Recognizable {
		t.Fail()
	}
}

func TestGainControlBringsSoftAndLoudSpeakersTogether(t *testing.T) {
	said := speechtest.Orders(t, second)[:10*second]
	measure := func(gainDB float64, on bool) float64 {
		steps := speexdsp.Steps{NoiseSuppression: true, GainControl: on}
		tap := newTap(t, second, Settings{Steps: steps, Trigger: Always, GainDB: gainDB})
		return speechtest.Level(tap.say(said, nil).sound()[5*second:])
	}
	rawGapDB := measure(9, false) - measure(-15, false)
	softDB, loudDB := measure(-15, true), measure(9, true)
	t.Logf("speakers %.0f dB apart come out at %.0f and %.0f dB", rawGapDB, softDB, loudDB)
	if rawGapDB < 22 || math.Abs(loudDB-softDB) > 3 || loudDB < -26 || loudDB > -16 {
		t.Fail()
	}
}

func TestVoiceActivationSendsWholeWordsAndNoSteadyNoise(t *testing.T) {
	// The first word begins with a soft "s".
	said := speechtest.Orders(t, second)[:3*second]
	const start, end = 4 * 50, 7 * 50
	for _, noiseDB := range []float64{-75, -45} {
		heard := speechtest.Mix(speechtest.Noise(10*second, noiseDB, 1), slices.Concat(make([]float32, 4*second), said))
		tap := newTap(t, second, Settings{Steps: allSteps, Trigger: OnSpeech, ThresholdDB: -50}).say(heard[:2*second], nil)
		// Until it has learnt a loud noise, it takes that for speech.
		if len(tap.frames) > 0 {
			t.Logf("noise of %v dB was sent for %d frames", noiseDB, len(tap.frames))
			tap.frames = nil
		}
		tap.say(heard[2*second:], nil)
		first, last := tap.frames[0], tap.frames[len(tap.frames)-1]
		if first.Seq > start || first.Seq < start-preRollFrames || last.Seq < end+10 || last.Seq > end+30 || !last.End {
			t.Errorf("in noise of %v dB, frames %d to %d were sent, of speech from %d to %d", noiseDB, first.Seq, last.Seq, start, end)
		}
		if len(tap.frames) != int(last.Seq-first.Seq)+1 {
			t.Errorf("in noise of %v dB, the gaps between words were cut out", noiseDB)
		}
	}
	if tap := newTap(t, second, Settings{Trigger: OnSpeech, ThresholdDB: -10}).say(said, nil); len(tap.frames) > 0 {
		t.Error("speech below the threshold was sent")
	}
}

func TestWhatIsSaidOnOneChannelOrOnNoneIsInNoPacketOfAnother(t *testing.T) {
	secret := slices.Concat(speechtest.Orders(t, second)[:second/2], make([]float32, audio.FrameSamples))
	for _, trigger := range []Trigger{Never, Always, OnSpeech} {
		for _, reopens := range []bool{false, true} {
			tap := newTap(t, second, Settings{Trigger: trigger, Channel: 1}).say(secret, nil)
			if reopens {
				tap.Close()
				_ = tap.Open(second, second)
			}
			tap.Set(Settings{Trigger: Always, Channel: 2})
			tap.say(make([]float32, second/5), nil).Close()
			split := slices.IndexFunc(tap.frames, func(f voice.Frame) bool { return f.Channel == 2 })
			if (split > 0) != (trigger == Always) || split > 0 && !tap.frames[split-1].End || !tap.frames[len(tap.frames)-1].End {
				t.Fatalf("trigger %d: %d frames on the first channel, or a spurt has no end", trigger, split)
			}
			tap.frames = tap.frames[split:]
			if levelDB := speechtest.Level(tap.sound()); levelDB > -80 {
				t.Errorf("trigger %d, reopened %t: the second channel has %.0f dB", trigger, reopens, levelDB)
			}
		}
	}
}

func TestABrokenDeviceNeitherFloodsNorSilencesTheSender(t *testing.T) {
	tap := newTap(t, 48000, Settings{Steps: allSteps, Trigger: Always})
	garbage := slices.Repeat([]float32{float32(math.NaN()), float32(math.Inf(1)), -1e30}, 48000)
	tap.Write(garbage, garbage)
	if len(tap.frames) > 15 {
		t.Errorf("3 s at once gave %d frames", len(tap.frames))
	}
	said := speechtest.Orders(t, 48000)[:6*48000]
	sound := tap.say(said, nil).sound()
	if c := speechtest.Compare(speechtest.Orders(t, second)[3*second:6*second], sound[3*second:], second); c.Likeness < speechtest.Recognizable {
		t.Errorf("speech after garbage has %v", c)
	}
}
