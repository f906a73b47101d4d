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
	"github.com/salient-net/salient/core/transport"
	"github.com/salient-net/salient/schema"
)

// The pace of a stream, in bytes.
const (
	// FragmentBytes keeps each fragment within one datagram.
	FragmentBytes = 1100
	// StreamWindowBytes is how far the server runs ahead of the last StreamRequest.
	StreamWindowBytes = 128 << 10
	// StreamStepBytes is how much a client receives between requests.
	StreamStepBytes = StreamWindowBytes / 4

	zstdWindowBytes = 8 << 20
	// maxPacking is far more than geometry compresses. It keeps what a download can make a client
	// allocate in proportion to what it received.
	maxPacking = 100
)

// PackMap returns the hash and the stream of a map's file.
func PackMap(file []byte) (Hash, []byte, error) {
	encoder, err := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(zstdWindowBytes), zstd.WithSingleSegment(false))
	if err != nil {
		return Hash{}, nil, err
	}
	stream := encoder.EncodeAll(file, nil)
	return sha256.Sum256(file), stream, checkPacking(len(file), len(stream))
}

func checkPacking(fileBytes, streamBytes int) error {
	return checkLimit("bytes of unpacked map", fileBytes, min(zstdWindowBytes+maxPacking*streamBytes, level.MaxFileBytes))
}

// UnpackMap returns the file in a stream, if it has the expected size and hash.
func UnpackMap(hash Hash, fileBytes int, stream []byte) ([]byte, error) {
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

// StreamRequest says how much of the map's stream has arrived, and asks for the rest.
type StreamRequest struct{ ReceivedBytes uint32 }

func (*StreamRequest) header() (schema.Kind, transport.Channel) {
	return schema.KindStreamRequest, transport.Reliable
}

func (m *StreamRequest) build(e *Encoder) flatbuffers.UOffsetT {
	schema.StreamRequestStart(e.builder)
	schema.StreamRequestAddReceivedBytes(e.builder, m.ReceivedBytes)
	return schema.StreamRequestEnd(e.builder)
}

func (m *StreamRequest) read(body []byte) error {
	var t schema.StreamRequest
	t.Init(schema.Root(body))
	m.ReceivedBytes = t.ReceivedBytes()
	return nil
}

// StreamFragment is the next piece of the map's stream.
type StreamFragment struct {
	Offset uint32
	Data   []byte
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
	return schema.StreamFragmentEnd(b)
}

func (m *StreamFragment) read(body []byte) error {
	var t schema.StreamFragment
	t.Init(schema.Root(body))
	m.Offset, m.Data = t.Offset(), append(m.Data[:0], t.DataBytes()...)
	return checkLimit("bytes", len(m.Data), FragmentBytes)
}
