// Package opus binds libopus for speech in one channel. The codec's state is Go's memory, so nothing needs closing.
package opus

/*
#cgo CFLAGS: -Wall -I${SRCDIR}/../../../../.deps/opus/include
#cgo LDFLAGS: -L${SRCDIR}/../../../../.deps/opus/lib
#cgo linux,amd64 LDFLAGS: -lopus-linux-amd64 -lm
#cgo linux,arm64 LDFLAGS: -lopus-linux-arm64 -lm
#cgo darwin,amd64 LDFLAGS: -lopus-darwin-amd64
#cgo darwin,arm64 LDFLAGS: -lopus-darwin-arm64
#cgo windows,amd64 LDFLAGS: -lopus-windows-amd64
#if !__has_include("salient_opus.h")
#error "libopus has not been built: run ./build.sh build (or tools/scripts/install-opus)"
#endif
#include "salient_opus.h"

// cgo cannot call a variadic function.
static int set_option(void *encoder, int request, opus_int32 value) {
	return opus_encoder_ctl(encoder, request, value);
}

// The garbage collector ignores a pointer to an incomplete C type, and would free the state. So Go holds a void
// pointer.
static int init_encoder(void *encoder, opus_int32 rate) {
	return opus_encoder_init(encoder, rate, 1, OPUS_APPLICATION_VOIP);
}

static int init_decoder(void *decoder, opus_int32 rate) {
	return opus_decoder_init(decoder, rate, 1);
}

static int encode(void *encoder, const opus_int16 *frame, int samples, unsigned char *room, opus_int32 size) {
	return opus_encode(encoder, frame, samples, room, size);
}

static int decode(void *decoder, const unsigned char *packet, opus_int32 size, opus_int16 *frame, int samples, int from_copy) {
	return opus_decode(decoder, packet, size, frame, samples, from_copy);
}
*/
import "C"

import (
	"fmt"
	"unsafe"

	"github.com/salient-net/salient/gdext/internal/audio"
)

const (
	// bitRate includes the error correction.
	bitRate = 22000
	// expectedLossPercent sets how much of the bit rate goes to a coarse copy of the frame before.
	expectedLossPercent = 10
	// complexity is from 0 to 10. More costs time, and gains little on speech.
	complexity = 6
)

// newState returns room for a codec's state. It is made of integers so that the garbage collector does not follow the
// library's pointers in it.
func newState(bytes C.int) unsafe.Pointer { return unsafe.Pointer(&make([]uint64, bytes/8+1)[0]) }

// check panics on an error that only a wrong constant in this package can cause.
func check(result C.int) {
	if result < 0 {
		panic(fmt.Sprint("libopus: ", C.GoString(C.opus_strerror(result))))
	}
}

// An Encoder codes the frames of one microphone, with in-band error correction.
type Encoder struct{ state unsafe.Pointer }

// NewEncoder returns an encoder that has seen no frame.
func NewEncoder() *Encoder {
	e := &Encoder{newState(C.opus_encoder_get_size(1))}
	e.Reset()
	return e
}

// Reset forgets every frame so far, so that the next packet holds nothing of them.
func (e *Encoder) Reset() {
	check(C.init_encoder(e.state, audio.Rate))
	check(C.set_option(e.state, C.OPUS_SET_BITRATE_REQUEST, bitRate))
	check(C.set_option(e.state, C.OPUS_SET_SIGNAL_REQUEST, C.OPUS_SIGNAL_VOICE))
	check(C.set_option(e.state, C.OPUS_SET_COMPLEXITY_REQUEST, complexity))
	check(C.set_option(e.state, C.OPUS_SET_INBAND_FEC_REQUEST, 1))
	check(C.set_option(e.state, C.OPUS_SET_PACKET_LOSS_PERC_REQUEST, expectedLossPercent))
}

// Encode returns the packet of a frame, which is at the start of room and no longer than it.
func (e *Encoder) Encode(frame *audio.Frame, room []byte) []byte {
	size := C.encode(e.state, (*C.opus_int16)(&frame[0]), audio.FrameSamples, (*C.uchar)(&room[0]), C.opus_int32(len(room)))
	check(size)
	return room[:size]
}

// A Decoder decodes the packets of one speaker. Any bytes are safe to give it.
type Decoder struct{ state unsafe.Pointer }

// NewDecoder returns a decoder that has seen no packet.
func NewDecoder() *Decoder {
	d := &Decoder{newState(C.opus_decoder_get_size(1))}
	d.Reset()
	return d
}

// Reset forgets every packet so far.
func (d *Decoder) Reset() { check(C.init_decoder(d.state, audio.Rate)) }

// Decode fills a frame from its packet. It returns false if the packet is damaged, or is not one frame long.
func (d *Decoder) Decode(packet []byte, frame *audio.Frame) bool {
	return isOneFrame(packet) && d.decode(packet, frame, 0)
}

// Recover fills a lost frame from the copy in the packet after it. It returns false if that has none.
func (d *Decoder) Recover(next []byte, frame *audio.Frame) bool {
	return isOneFrame(next) && hasCopy(next) && d.decode(next, frame, 1)
}

// Conceal fills a lost frame with a guess from those before it, which fades as more are lost.
func (d *Decoder) Conceal(frame *audio.Frame) {
	if !d.decode(nil, frame, 0) {
		clear(frame[:])
	}
}

func (d *Decoder) decode(packet []byte, frame *audio.Frame, fromCopy C.int) bool {
	data := (*C.uchar)(unsafe.SliceData(packet))
	samples := C.decode(d.state, data, C.opus_int32(len(packet)), (*C.opus_int16)(&frame[0]), audio.FrameSamples, fromCopy)
	return samples == audio.FrameSamples
}

func isOneFrame(packet []byte) bool {
	return len(packet) > 0 && C.opus_packet_get_nb_samples((*C.uchar)(&packet[0]), C.opus_int32(len(packet)), audio.Rate) == audio.FrameSamples
}

// hasCopy takes only packets of one coded frame with some data. opus_packet_has_lbrr reads past the end of an empty
// frame.
func hasCopy(packet []byte) bool {
	const frameCountBits = 3
	return len(packet) > 1 && packet[0]&frameCountBits == 0 && C.opus_packet_has_lbrr((*C.uchar)(&packet[0]), C.opus_int32(len(packet))) == 1
}
