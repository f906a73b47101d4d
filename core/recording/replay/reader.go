package replay

import (
	"encoding/binary"
	"errors"
	"fmt"
	"io"

	"github.com/salient-net/salient/core/sim/decl"
	"github.com/salient-net/salient/schema"
)

const (
	// maxRecords bounds the index. It is more than a replay of MaxTicks has, even with a keep-alive every two
	// seconds.
	maxRecords = 1 << 22
	// maxLeadingRecords is how many records may come before the first segment. It is limited because a spectator reads
	// them all again as each one arrives.
	maxLeadingRecords = 1 << 16
)

// ErrEmpty is Open's error for a replay that ends before its first segment.
var ErrEmpty = errors.New("the replay ends before anything has happened")

// A Reader indexes a replay, which may be cut short or still growing. It trusts nothing in the file. It is for one
// goroutine at a time.
type Reader struct {
	Header
	// layouts follow from the header.
	layouts sceneLayouts
	from    io.ReaderAt
	// scanned is where the next record begins.
	scanned                     int64
	records                     int
	header, level               indexedRecord
	segments, inputs, keyFrames []indexedRecord
	whole                       bool
	damage                      error
}

// Open reads a replay's header, and indexes the records that lie wholly within its first size bytes.
func Open(from io.ReaderAt, size int64) (*Reader, error) {
	var signature [signatureBytes]byte
	n, err := io.NewSectionReader(from, 0, size).ReadAt(signature[:], 0)
	version := schema.ReplayVersion(binary.LittleEndian.Uint16(signature[len(magic):]))
	switch {
	case err != nil && !errors.Is(err, io.EOF):
		return nil, err
	case string(signature[:min(n, len(magic))]) != magic[:min(n, len(magic))]:
		return nil, errors.New("not a replay (make one with `salient-server --record`)")
	case n < signatureBytes:
		return nil, ErrEmpty
	case version == 0 || version > schema.ReplayVersionCurrent:
		return nil, fmt.Errorf("the replay has format version %d, and this release reads up to %d: use a newer one", version, schema.ReplayVersionCurrent)
	}
	r := &Reader{from: from, scanned: signatureBytes}
	r.Grow(size)
	if len(r.segments) == 0 {
		if r.damage != nil {
			return nil, r.damage
		}
		return nil, ErrEmpty
	}
	content, err := r.header.unpack(from)
	if err == nil {
		err = r.read(content, version)
	}
	if err != nil {
		return nil, r.header.wrapError(err)
	}
	r.layouts = layoutsOf(r.Declaration, version)
	return r, nil
}

// Grow indexes what has been added to the replay, up to a new size.
func (r *Reader) Grow(size int64) {
	var raw [prefixBytes]byte
	for r.damage == nil && !r.whole && r.scanned+prefixBytes <= size {
		at := indexedRecord{offset: r.scanned}
		n, err := r.from.ReadAt(raw[:], at.offset)
		if n == prefixBytes {
			at.prefix, err = parsePrefix(&raw)
		}
		next := at.offset + prefixBytes + at.size
		if err == nil && next > size {
			return
		}
		if err == nil {
			err = r.index(at)
		}
		r.damage = at.wrapError(err)
		if err == nil {
			r.scanned = next
		}
	}
}

func (r *Reader) index(at indexedRecord) error {
	r.records++
	switch {
	case r.records > maxRecords:
		return fmt.Errorf("it is past the limit of %d records", maxRecords)
	case r.records > maxLeadingRecords && len(r.segments) == 0:
		return fmt.Errorf("it is past the limit of %d records before the first segment", maxLeadingRecords)
	case at.kind == schema.ReplayRecordHeader && r.header.kind == 0:
		r.header = at
	case at.kind == schema.ReplayRecordMap && r.level.kind == 0:
		r.level = at
	case at.kind == schema.ReplayRecordSegment:
		if r.header.kind == 0 || r.level.kind == 0 || at.first == at.last || len(r.segments) > 0 && at.first != r.Last() {
			return errors.New("what should come before it is missing")
		}
		r.segments = append(r.segments, at)
	case at.kind == schema.ReplayRecordInputs:
		r.inputs = append(r.inputs, at)
	case at.kind == schema.ReplayRecordKeyFrame:
		r.keyFrames = append(r.keyFrames, at)
	case at.kind == schema.ReplayRecordEnd:
		r.whole = true
	}
	return nil
}

// First returns the tick at which the replay begins. It is 0 unless it comes from a live stream.
func (r *Reader) First() int { return r.segments[0].first }

// Last returns the last tick that can be played.
func (r *Reader) Last() int { return r.segments[len(r.segments)-1].last }

// Whole reports whether the recording was finished, as opposed to cut short or still going on.
func (r *Reader) Whole() bool { return r.whole }

// Audience returns the narrowest one whose fields the snapshots have. A spectator's copy has only the shown ones.
func (r *Reader) Audience() decl.Audience {
	if len(r.keyFrames) == 0 {
		return decl.Shown
	}
	return decl.Owner
}

// Damage returns the error that stopped the reader at Last, or nil if it simply reached the end of the data.
func (r *Reader) Damage() error { return r.damage }

// Sizes is how many bytes the parts of a replay take.
type Sizes struct {
	Map       int64 `json:"map"`
	Segments  int64 `json:"scenes"`
	Inputs    int64 `json:"inputs"`
	KeyFrames int64 `json:"key_frames"`
}

// Sizes adds up the records.
func (r *Reader) Sizes() Sizes {
	total := func(records ...indexedRecord) (bytes int64) {
		for _, at := range records {
			bytes += prefixBytes + at.size
		}
		return bytes
	}
	return Sizes{total(r.level), total(r.segments...), total(r.inputs...), total(r.keyFrames...)}
}
