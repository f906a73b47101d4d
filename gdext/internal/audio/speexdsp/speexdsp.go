// Package speexdsp binds speexdsp's resampler, echo canceller and preprocessor. The garbage collector frees their
// state.
package speexdsp

/*
#cgo CFLAGS: -Wall -I${SRCDIR}/../../../../.deps/speexdsp/include
#cgo LDFLAGS: -L${SRCDIR}/../../../../.deps/speexdsp/lib
#cgo linux,amd64 LDFLAGS: -lspeexdsp-linux-amd64 -lm
#cgo linux,arm64 LDFLAGS: -lspeexdsp-linux-arm64 -lm
#cgo darwin,amd64 LDFLAGS: -lspeexdsp-darwin-amd64
#cgo darwin,arm64 LDFLAGS: -lspeexdsp-darwin-arm64
#cgo windows,amd64 LDFLAGS: -lspeexdsp-windows-amd64
#if !__has_include("salient_speexdsp.h")
#error "speexdsp has not been built: run ./build.sh build (or tools/scripts/install-speexdsp)"
#endif
#include "salient_speexdsp.h"

// These take and return values, as a pointer to one would make Go allocate it.
typedef struct {
	spx_uint32_t read, written;
} progress;

static progress resample(SpeexResamplerState *state, const float *in, spx_uint32_t in_size, float *out, spx_uint32_t out_size) {
	speex_resampler_process_float(state, 0, in, &in_size, out, &out_size);
	return (progress){in_size, out_size};
}

static void set_echo_rate(SpeexEchoState *state, int rate) {
	speex_echo_ctl(state, SPEEX_ECHO_SET_SAMPLING_RATE, &rate);
}

static spx_int32_t control(SpeexPreprocessState *state, int request, spx_int32_t value) {
	speex_preprocess_ctl(state, request, &value);
	return value;
}
*/
import "C"

import (
	"fmt"
	"runtime"
	"unsafe"

	"github.com/salient-net/salient/gdext/internal/audio"
)

const (
	// BlockSamples is how much a Cleaner takes at once, and also its delay: 10 ms.
	BlockSamples = audio.FrameSamples / 2
	// echoTailSamples covers the devices' buffers and a room's reverberation. A longer filter takes longer to learn.
	echoTailSamples = audio.Rate / 4
	// resamplerQuality is the library's choice for speech. It delays the sound by 1.5 ms.
	resamplerQuality = C.SPEEX_RESAMPLER_QUALITY_VOIP

	noiseSuppressionDB = -24
	// echoSuppressionDB applies to the echo that the canceller leaves, while the player is silent.
	echoSuppressionDB = -50
	// targetLoudness brings speech to about -20 dB.
	targetLoudness = 16000
	maxGainDB      = 24
)

// A Block is what a Cleaner takes at once.
type Block [BlockSamples]int16

// A Resampler converts one channel from one sample rate to another.
type Resampler struct {
	state *C.SpeexResamplerState // nil if the rates are equal
}

// NewResampler fails on a rate that no device has.
func NewResampler(from, to int) (*Resampler, error) {
	if min(from, to) < audio.MinDeviceRate || max(from, to) > audio.MaxDeviceRate {
		return nil, fmt.Errorf("cannot convert %d Hz to %d Hz: a sample rate must be from %d to %d", from, to, audio.MinDeviceRate, audio.MaxDeviceRate)
	}
	r := &Resampler{}
	if from == to {
		return r, nil
	}
	var failure C.int
	r.state = C.speex_resampler_init(1, C.spx_uint32_t(from), C.spx_uint32_t(to), resamplerQuality, &failure)
	if r.state == nil {
		return nil, fmt.Errorf("cannot convert %d Hz to %d Hz: %s", from, to, C.GoString(C.speex_resampler_strerror(failure)))
	}
	runtime.AddCleanup(r, func(state *C.SpeexResamplerState) { C.speex_resampler_destroy(state) }, r.state)
	return r, nil
}

// Process converts until in is used up or out is full, and returns how much of each it took.
func (r *Resampler) Process(in, out []float32) (read, written int) {
	if r.state == nil || len(in) == 0 || len(out) == 0 {
		copied := copy(out, in)
		return copied, copied
	}
	done := C.resample(r.state, (*C.float)(&in[0]), C.spx_uint32_t(len(in)), (*C.float)(&out[0]), C.spx_uint32_t(len(out)))
	runtime.KeepAlive(r)
	return int(done.read), int(done.written)
}

// Reset forgets the sound so far.
func (r *Resampler) Reset() {
	if r.state != nil {
		C.speex_resampler_reset_mem(r.state)
	}
	runtime.KeepAlive(r)
}

// Steps chooses what a Cleaner does.
type Steps struct{ EchoCancelling, NoiseSuppression, GainControl bool }

// A Cleaner removes echo and noise from a microphone's sound, and evens out its loudness.
type Cleaner struct {
	cleanerState
	steps Steps
}

type cleanerState struct {
	echo         *C.SpeexEchoState
	preprocessor *C.SpeexPreprocessState
}

// NewCleaner returns a cleaner with every step off.
func NewCleaner() *Cleaner {
	c := &Cleaner{}
	c.echo = C.speex_echo_state_init(BlockSamples, echoTailSamples)
	c.preprocessor = C.speex_preprocess_state_init(BlockSamples, audio.Rate)
	runtime.AddCleanup(c, func(state cleanerState) {
		C.speex_preprocess_state_destroy(state.preprocessor)
		C.speex_echo_state_destroy(state.echo)
	}, c.cleanerState)
	C.set_echo_rate(c.echo, audio.Rate)
	c.control(C.SPEEX_PREPROCESS_SET_ECHO_SUPPRESS, echoSuppressionDB)
	c.control(C.SPEEX_PREPROCESS_SET_AGC_TARGET, targetLoudness)
	c.control(C.SPEEX_PREPROCESS_SET_AGC_MAX_GAIN, maxGainDB)
	c.SetSteps(Steps{})
	return c
}

func (c *Cleaner) control(request C.int, value int) int {
	result := C.control(c.preprocessor, request, C.spx_int32_t(value))
	runtime.KeepAlive(c)
	return int(result)
}

// SetSteps applies from the next block.
func (c *Cleaner) SetSteps(steps Steps) {
	c.steps = steps
	var echo unsafe.Pointer
	if steps.EchoCancelling {
		echo = unsafe.Pointer(c.echo)
	}
	C.speex_preprocess_ctl(c.preprocessor, C.SPEEX_PREPROCESS_SET_ECHO_STATE, echo)
	// The library's own switch for noise would also stop it from suppressing the echo that is left.
	c.control(C.SPEEX_PREPROCESS_SET_NOISE_SUPPRESS, valueIf(steps.NoiseSuppression, noiseSuppressionDB))
	c.control(C.SPEEX_PREPROCESS_SET_AGC, valueIf(steps.GainControl, 1))
}

func valueIf(on bool, value int) int {
	if on {
		return value
	}
	return 0
}

// Clean makes out from what the microphone heard. played went to the loudspeakers no later than its echo came back.
// It returns the chance from 0 to 1 that the block is speech, and the gain that gain control gave it.
func (c *Cleaner) Clean(heard, played, out *Block) (speech, gainDB float64) {
	samples := func(b *Block) *C.spx_int16_t { return (*C.spx_int16_t)(&b[0]) }
	if c.steps.EchoCancelling {
		C.speex_echo_cancellation(c.echo, samples(heard), samples(played), samples(out))
	} else {
		*out = *heard
	}
	C.speex_preprocess_run(c.preprocessor, samples(out))
	if c.steps.GainControl {
		gainDB = float64(c.control(C.SPEEX_PREPROCESS_GET_AGC_GAIN, 0))
	}
	return float64(c.control(C.SPEEX_PREPROCESS_GET_PROB, 0)) / 100, gainDB
}
