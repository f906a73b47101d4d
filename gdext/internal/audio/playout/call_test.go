package playout

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/salient-net/salient/core/voice"
	"github.com/salient-net/salient/gdext/internal/audio"
	"github.com/salient-net/salient/gdext/internal/audio/capture"
	"github.com/salient-net/salient/gdext/internal/audio/speechtest"
	"github.com/salient-net/salient/gdext/internal/audio/speexdsp"
)

const (
	ms        = time.Millisecond
	frameTime = 20 * ms
	// mixStep is how much Godot mixes at once, and about how much a microphone gives at once.
	mixStep = 512 * time.Second / 44100
	// radio is the stream that the first speaker on a radio channel gets.
	radio = StreamsOfAKind
)

// A timedFrame is a packet, and when it leaves or arrives.
type timedFrame struct {
	voice.Frame
	at time.Duration
}

func samplesIn(d time.Duration, rate int) int { return int(d * time.Duration(rate) / time.Second) }

// speak returns what a player's sender makes of a sound, with every step of cleaning on.
func speak(t testing.TB, said []float32, rate int, trigger capture.Trigger) (sent []timedFrame) {
	t.Helper()
	var now time.Duration
	sender := capture.NewSender(func(frame voice.Frame) {
		frame.Speaker = 7
		frame.Opus = slices.Clone(frame.Opus)
		sent = append(sent, timedFrame{frame, now})
	})
	steps := speexdsp.Steps{EchoCancelling: true, NoiseSuppression: true, GainControl: true}
	sender.Set(capture.Settings{Steps: steps, Trigger: trigger, ThresholdDB: -50})
	if err := sender.Open(rate, rate); err != nil {
		t.Fatal(err)
	}
	for now = mixStep; samplesIn(now, rate) <= len(said); now += mixStep {
		sender.Write(said[samplesIn(now-mixStep, rate):samplesIn(now, rate)], nil)
	}
	sender.Close()
	return sent
}

// A link is that of each of two players to the relay, with the meaning of netsim.Conditions.
type link struct {
	roundTrip, jitter time.Duration
	loss              float64
}

var badLink = link{80 * ms, 10 * ms, 0.02}

// carry takes packets over the speaker's link, through a relay that polls every 5 ms, and over the listener's link.
func (l link) carry(sent []timedFrame, seed uint64) (arrived []timedFrame) {
	random := rand.New(rand.NewPCG(seed, 0))
	leg := func() time.Duration { return l.roundTrip/2 + time.Duration((random.Float64()-0.5)*float64(l.jitter)) }
	for _, frame := range sent {
		frame.at = (frame.at + leg()).Truncate(5*ms) + 5*ms + leg()
		if min(random.Float64(), random.Float64()) >= l.loss {
			arrived = append(arrived, frame)
		}
	}
	slices.SortStableFunc(arrived, func(a, b timedFrame) int { return cmp.Compare(a.at, b.at) })
	return arrived
}

// An ear reads a listener as a sound card does: a step at a time, which then takes that long to play.
type ear struct {
	*Listener
	rate    int
	now     time.Duration
	arrived []timedFrame
}

func newEar(t testing.TB, rate int, arrived []timedFrame) *ear {
	t.Helper()
	listener, err := NewListener(rate)
	if err != nil {
		t.Fatal(err)
	}
	return &ear{Listener: listener, rate: rate, arrived: arrived}
}

// wait lets packets arrive, and reads nothing.
func (e *ear) wait(d time.Duration) {
	e.now += d
	for len(e.arrived) > 0 && e.arrived[0].at <= e.now {
		e.Push(e.arrived[0].Frame)
		e.arrived = e.arrived[1:]
	}
}

func (e *ear) listen(d time.Duration) []float32 {
	heard := make([]float32, samplesIn(d, e.rate))
	for start, end := e.now, e.now+d; e.now < end; {
		step := min(mixStep, end-e.now)
		e.Read(radio, heard[samplesIn(e.now-start, e.rate):samplesIn(e.now+step-start, e.rate)])
		e.wait(step)
	}
	return heard
}

func TestSpeechCrossesABadLinkSoonAndRecognizably(t *testing.T) {
	const rate = 44100
	for name, trigger := range map[string]capture.Trigger{"push to talk": capture.Always, "voice activation": capture.OnSpeech} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// Voice activation has a pause in which to stop and start again.
			var pause []float32
			if trigger == capture.OnSpeech {
				pause = make([]float32, 2*rate)
			}
			said := slices.Concat(speechtest.Orders(t, rate)[:8*rate], pause, speechtest.Reply(t, rate)[:8*rate])
			said = speechtest.Mix(said, speechtest.Noise(len(said), -65, 1))
			length := time.Duration(len(said)/rate+1) * time.Second
			sent := speak(t, said, rate, trigger)
			ear := newEar(t, rate, badLink.carry(sent, 1))
			c := speechtest.Compare(said, ear.listen(length), rate)
			// One run has too few losses to tell their share.
			stats := ear.Stats()
			for seed := range uint64(10) {
				again := newEar(t, audio.Rate, badLink.carry(sent, 2+seed))
				again.listen(length)
				stats.Frames += again.Stats().Frames
				stats.Recovered += again.Stats().Recovered
				stats.Concealed += again.Stats().Concealed
			}
			t.Logf("%v; %+v", c, stats)
			if c.MedianDelay() > 175*ms || c.Likeness < speechtest.Recognizable || c.Dropouts >= 0.01 {
				t.Error("the speech is late or damaged")
			}
			if 100*stats.Concealed >= stats.Frames || 100*stats.Recovered < 2*stats.Frames {
				t.Error("too few lost frames were rebuilt")
			}
		})
	}
}

// repeat returns the packets of a sound of whole frames that is said over and over, by a clock that runs at a speed.
func repeat(t testing.TB, said []float32, times int, speed float64) (sent []timedFrame) {
	once := speak(t, slices.Concat(said, said[:audio.Rate/10]), audio.Rate, capture.Always)
	count := len(said) / audio.FrameSamples
	for i := range times * count {
		frame := once[i%count]
		frame.Seq = uint16(i)
		frame.at = time.Duration(float64(i+1) * float64(frameTime) / speed)
		sent = append(sent, frame)
	}
	return sent
}

func TestTheDelayDoesNotGrowInHalfAnHourWithClocksThatDrift(t *testing.T) {
	const loop, loops = 10 * time.Second, 181
	said := speechtest.Orders(t, audio.Rate)[:samplesIn(loop, audio.Rate)]
	for name, speed := range map[string]float64{"a fast speaker": 1.001, "a slow speaker": 0.999} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// It is one talk spurt, with no pause in which to catch up, and its sequence numbers wrap.
			ear := newEar(t, audio.Rate, badLink.carry(repeat(t, said, loops+1, speed), 1))
			period := time.Duration(float64(loop) / speed)
			first := speechtest.Compare(said, ear.listen(period), audio.Rate)
			for range loops - 2 {
				ear.listen(period)
			}
			last := speechtest.Compare(said, ear.listen(period), audio.Rate)
			stats := ear.Stats()
			t.Logf("first %v; last %v; %+v", first, last, stats)
			if (last.MedianDelay()-first.MedianDelay()).Abs() > 10*ms || last.Likeness < speechtest.Recognizable || 100*stats.Concealed >= stats.Frames {
				t.Fail()
			}
		})
	}
}

func TestAStallAnywhereLeavesNoLastingDelay(t *testing.T) {
	const loop = 5 * time.Second
	said := speechtest.Orders(t, audio.Rate)[:samplesIn(loop, audio.Rate)]
	sent := repeat(t, said, 5, 1)
	for _, stall := range []time.Duration{70 * ms, 300 * ms, 2 * time.Second} {
		for _, where := range []string{"listener", "network"} {
			arrived := badLink.carry(sent, 1)
			for i := range arrived {
				if where == "network" && arrived[i].at > loop {
					arrived[i].at = max(arrived[i].at, loop+stall)
				}
			}
			ear := newEar(t, audio.Rate, arrived)
			before := speechtest.Compare(said, ear.listen(loop), audio.Rate)
			if where == "listener" {
				ear.wait(stall)
			}
			ear.listen(2*loop - ear.now)
			after := speechtest.Compare(said, ear.listen(loop), audio.Rate)
			if slices.Max(after.Delays) > before.MedianDelay()+20*ms || after.Likeness < speechtest.Recognizable {
				t.Errorf("5 s after the %s stalled for %v: %v, and before: %v", where, stall, after, before)
			}
		}
	}
}

func TestTheBufferIsAsShortAsTheLinkAllows(t *testing.T) {
	const loop = 5 * time.Second
	said := speechtest.Orders(t, audio.Rate)[:samplesIn(loop, audio.Rate)]
	sent := repeat(t, said, 5, 1)
	for l, longest := range map[link]time.Duration{{}: 60 * ms, {250 * ms, 80 * ms, 0.02}: 400 * ms} {
		ear := newEar(t, audio.Rate, l.carry(sent, 1))
		ear.listen(3 * loop)
		before := ear.Stats()
		c := speechtest.Compare(said, ear.listen(loop), audio.Rate)
		concealed := ear.Stats().Concealed - before.Concealed
		t.Logf("%+v: %v, %d concealed", l, c, concealed)
		if c.MedianDelay() > longest || c.Likeness < speechtest.Recognizable || concealed > 7 {
			t.Fail()
		}
	}
}
