package wire

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"

	flatbuffers "github.com/google/flatbuffers/go"
	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// The sizes that control a download's flow, in bytes.
const (
	// FragmentBytes keeps each fragment within one datagram.
	FragmentBytes = 1100
	// FragmentOverheadBytes is the most that a StreamFragment adds to its data.
	FragmentOverheadBytes = 40
	// StreamWindowBytes is how far the server runs ahead of the last StreamRequest.
	StreamWindowBytes = 128 << 10
	// StreamStepBytes is how much a client receives between requests.
	StreamStepBytes = StreamWindowBytes / 4

	zstdWindowBytes = 8 << 20
	// maxPacking is the highest ratio of compression, far above that of real geometry. It keeps the memory that a
	// download takes in proportion to what was received.
	maxPacking = 100
)

// Pack returns the hash and the stream of a file.
func Pack(file []byte) (Hash, []byte, error) {
	encoder, err := zstd.NewWriter(nil,
		zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindowBytes), zstd.WithSingleSegment(false), zstd.WithZeroFrames(true))
	if err != nil {
		return Hash{}, nil, err
	}
	return sha256.Sum256(file), bytes.Clone(encoder.EncodeAll(file, nil)), nil // the copy drops spare capacity
}

// PackMap is Pack for a map. A client downloads a map without being asked, so the ratio of compression is limited.
func PackMap(file []byte) (Hash, []byte, error) {
	hash, stream, err := Pack(file)
	if err != nil {
		return Hash{}, nil, err
	}
	return hash, stream, checkPacking(len(file), len(stream))
}

func checkPacking(fileBytes, streamBytes int) error {
	return checkLimit("bytes of unpacked map", fileBytes, min(zstdWindowBytes+maxPacking*streamBytes, level.MaxFileBytes))
}

// Unpack returns the file in a stream, if it has the expected size and hash.
func Unpack(hash Hash, fileBytes int, stream []byte) ([]byte, error) {
	decoder, err := zstd.NewReader(bytes.NewReader(stream), zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(zstdWindowBytes))
	if err != nil {
		return nil, err
	}
	defer decoder.Close()
	file := make([]byte, fileBytes)
	if _, err := io.ReadFull(decoder, file); err != nil {
		return nil, fmt.Errorf("the download does not decompress: %w", err)
	}
	if sha256.Sum256(file) != hash {
		return nil, errors.New("the download does not match its hash")
	}
	return file, nil
}

// The numbers of the two streams that a client needs before it can play. The offers' streams are numbered from 1.
const (
	MapStream     = 0
	ScriptsStream = 255
)

// IsBlobStream reports whether a stream's number is that of an offer.
func IsBlobStream(stream uint8) bool { return stream != MapStream && stream != ScriptsStream }

// StreamRequest says how much of a stream has arrived, and asks for the rest.
type StreamRequest struct {
	ReceivedBytes uint32
	Stream        uint8
	Start         bool
	Match         sim.Tick
}

func (*StreamRequest) header() (schema.Kind, transport.Channel) {
	return schema.KindStreamRequest, transport.Reliable
}

func (m *StreamRequest) build(e *Encoder) flatbuffers.UOffsetT {
	schema.StreamRequestStart(e.builder)
	schema.StreamRequestAddReceivedBytes(e.builder, m.ReceivedBytes)
	schema.StreamRequestAddStream(e.builder, m.Stream)
	schema.StreamRequestAddStart(e.builder, m.Start)
	schema.StreamRequestAddMatch(e.builder, uint32(m.Match))
	return schema.StreamRequestEnd(e.builder)
}

func (m *StreamRequest) read(body []byte) error {
	var t schema.StreamRequest
	t.Init(schema.Root(body))
	*m = StreamRequest{t.ReceivedBytes(), t.Stream(), t.Start(), sim.Tick(t.Match())}
	return nil
}

// StreamFragment is the next piece of a stream.
type StreamFragment struct {
	Offset uint32
	Data   []byte
	Match  sim.Tick
}

func (*StreamFragment) header() (schema.Kind, transport.Channel) {
	return schema.KindStreamFragment, transport.Bulk
}

func (m *StreamFragment) build(e *Encoder) flatbuffers.UOffsetT {
	b := e.builder
	data := b.CreateByteVector(m.Data)
	schema.StreamFragmentStart(b)
	schema.StreamFragmentAddOffset(b, m.Offset)
	schema.StreamFragmentAddData(b, data)
	schema.StreamFragmentAddMatch(b, uint32(m.Match))
	return schema.StreamFragmentEnd(b)
}

func (m *StreamFragment) read(body []byte) error {
	var t schema.StreamFragment
	t.Init(schema.Root(body))
	m.Offset = t.Offset()
	m.Match = sim.Tick(t.Match())
	m.Data = append(m.Data[:0], t.DataBytes()...)
	return checkLimit("bytes", len(m.Data), FragmentBytes)
}

// StreamWait says that a download is queued behind others.
type StreamWait struct {
	// Place is the position in the queue, where 1 is next.
	Place uint16
	Match sim.Tick
}

func (*StreamWait) header() (schema.Kind, transport.Channel) {
	return schema.KindStreamWait, transport.Bulk
}

func (m *StreamWait) build(e *Encoder) flatbuffers.UOffsetT {
	schema.StreamWaitStart(e.builder)
	schema.StreamWaitAddMatch(e.builder, uint32(m.Match))
	schema.StreamWaitAddPlace(e.builder, m.Place)
	return schema.StreamWaitEnd(e.builder)
}

func (m *StreamWait) read(body []byte) error {
	var t schema.StreamWait
	t.Init(schema.Root(body))
	*m = StreamWait{t.Place(), sim.Tick(t.Match())}
	return nil
}
