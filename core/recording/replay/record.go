package replay

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/zstd"

	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/schema"
)

const (
	magic = "SREP"
	// signatureBytes are the magic and the version.
	signatureBytes = 6
	prefixBytes    = 25

	maxHeaderBytes = recording.MaxSourceBytes + 4<<20
	maxBlockBytes  = 64 << 20
	windowBytes    = 1 << 20
	// A map of over maxBlockBytes may unpack to maxMapRatio times its size. Real ones stay under 10.
	maxMapRatio = 100
)

// A Record is one piece of a replay, ready to be written.
type Record []byte

// IsSegment reports whether the record is a segment, without which a replay has nothing to play.
func (r Record) IsSegment() bool { return schema.ReplayRecord(r[0]) == schema.ReplayRecordSegment }

// Signature returns the bytes that a replay starts with.
func Signature() []byte {
	return binary.LittleEndian.AppendUint16([]byte(magic), uint16(schema.ReplayVersionCurrent))
}

// KeepAlive returns an empty record, which keeps a live stream open.
func KeepAlive() Record {
	return prefix{kind: schema.ReplayRecordKeepAlive}.seal(make([]byte, prefixBytes))
}

// End returns the last record of a whole replay.
func End() Record { return prefix{kind: schema.ReplayRecordEnd}.seal(make([]byte, prefixBytes)) }

// A prefix comes before each record's body, and is all that a seek has to read of it.
type prefix struct {
	kind schema.ReplayRecord
	// The record covers the ticks after first, up to last.
	first, last int
	// size and sum are the length and the CRC-32 of the compressed body.
	size int64
	sum  uint32
	// unpacked is the body's length once decompressed.
	unpacked int64
}

// seal writes the prefix into the first bytes of a record, which must have been left free.
func (p prefix) seal(record []byte) Record {
	body := record[prefixBytes:]
	record[0] = byte(p.kind)
	out := record[:1]
	for _, n := range [...]uint32{uint32(p.first), uint32(p.last), uint32(len(body)), uint32(p.unpacked), crc32.ChecksumIEEE(body)} {
		out = binary.LittleEndian.AppendUint32(out, n)
	}
	binary.LittleEndian.PutUint32(record[len(out):], crc32.ChecksumIEEE(out))
	return record
}

var errChecksum = errors.New("its checksum is wrong")

func parsePrefix(in *[prefixBytes]byte) (prefix, error) {
	word := func(i int) uint32 { return binary.LittleEndian.Uint32(in[1+4*i:]) }
	if crc32.ChecksumIEEE(in[:prefixBytes-4]) != word(5) {
		return prefix{}, errChecksum
	}
	p := prefix{schema.ReplayRecord(in[0]), int(word(0)), int(word(1)), int64(word(2)), word(4), int64(word(3))}
	var limit int64 = maxBlockBytes
	switch p.kind {
	case schema.ReplayRecordHeader:
		limit = maxHeaderBytes
	case schema.ReplayRecordMap:
		limit = min(max(maxMapRatio*p.size, maxBlockBytes), level.MaxFileBytes)
	default:
	}
	if size := max(p.size, p.unpacked); size > limit {
		return p, fmt.Errorf("it holds %d bytes; the limit is %d", size, limit)
	}
	if word(1) > MaxTicks || word(0) > word(1) || p.last-p.first > segmentTicks {
		return p, fmt.Errorf("it claims the ticks %d to %d", word(0), word(1))
	}
	return p, nil
}

// encoders are pooled because each takes megabytes.
var encoders = sync.Pool{New: func() any {
	encoder, _ := zstd.NewWriter(nil, zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(windowBytes), zstd.WithEncoderCRC(false),
		zstd.WithEncoderLevel(zstd.SpeedBetterCompression), zstd.WithAllLitEntropyCompression(true)) // cannot fail: the options are valid
	return encoder
}}

// pack returns the record that holds some content.
func (p prefix) pack(content []byte) Record {
	encoder := encoders.Get().(*zstd.Encoder)
	out := bytes.NewBuffer(make([]byte, prefixBytes))
	defer encoders.Put(encoder)
	encoder.Reset(out) // writes to out cannot fail
	_, _ = encoder.Write(content)
	_ = encoder.Close()
	p.unpacked = int64(len(content))
	return p.seal(out.Bytes())
}

// An indexedRecord is a record's prefix, and its offset in the replay.
type indexedRecord struct {
	prefix
	offset int64
}

// wrapError adds to an error where in the replay it was found.
func (l indexedRecord) wrapError(err error) error {
	if err == nil || errors.Is(err, ErrOtherVersion) {
		return err
	}
	return fmt.Errorf("the replay is damaged at byte %d (%v, tick %d): %w", l.offset, l.kind, l.first, err)
}

// decoders start no goroutine, and so need no closing. Each holds a window.
var decoders = sync.Pool{New: func() any {
	decoder, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(1), zstd.WithDecoderMaxWindow(windowBytes)) // cannot fail: the options are valid
	return decoder
}}

// unpack returns the record's content. It allocates for what really decompresses, not for the size claimed.
func (l indexedRecord) unpack(from io.ReaderAt) ([]byte, error) {
	body := make([]byte, l.size)
	if n, err := from.ReadAt(body, l.offset+prefixBytes); n < len(body) {
		return nil, err
	}
	if crc32.ChecksumIEEE(body) != l.sum {
		return nil, errChecksum
	}
	decoder := decoders.Get().(*zstd.Decoder)
	defer decoders.Put(decoder)
	if err := decoder.Reset(bytes.NewReader(body)); err != nil {
		return nil, err
	}
	content, err := io.ReadAll(io.LimitReader(decoder, l.unpacked+1))
	if err == nil && int64(len(content)) != l.unpacked {
		err = fmt.Errorf("it does not unpack to its %d bytes", l.unpacked)
	}
	return content, err
}

func (l indexedRecord) readBlock(from io.ReaderAt, unknownColumn error, read func(*columns.Block)) error {
	content, err := l.unpack(from)
	if err == nil {
		err = columns.Read(content, unknownColumn, read)
	}
	return l.wrapError(err)
}
