package replay

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/internal/alloctest"
	"github.com/salient-net/salient/core/internal/structlayout"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording"
	"github.com/salient-net/salient/core/recording/internal/columns"
	"github.com/salient-net/salient/core/recording/samplegame"
	"github.com/salient-net/salient/schema"
)

// bomb returns a record of a few kilobytes that unpacks to a gigabyte, and claims some other size.
func bomb(head prefix, claimed int64) Record {
	const frameHead, zeros = "\x28\xb5\x2f\xfd\x00\x50", "\x02\x00\x10\x00" // a block that repeats a byte 128 Ki times
	head.unpacked = claimed
	return head.seal(append(make([]byte, prefixBytes), frameHead+strings.Repeat(zeros, 8<<10)...))
}

func TestPastALimitComesACheapRefusal(t *testing.T) {
	honest := skirmish(t)
	pieces := piecesOf(t, honest)
	const header, levelMap, key, firstSegment = 0, 1, 2, 4
	crowd := columns.NewWriter()
	columns.AddTable(crowd, snapshotsTable, make([]tickRow, maxSnapshots+1))
	withKeyFrameValue := func(table int, name string, value uint64) Record {
		p := pieces[key]
		p.recode(table, func(l *structlayout.Layout, rows []byte) []byte {
			l.Fields[slices.IndexFunc(l.Fields, func(f structlayout.Field) bool { return f.Name == name })].Store(rows, value)
			return rows
		})
		return p.record()
	}
	renamed := pieces[header]
	renamed.content = bytes.ReplaceAll(renamed.content, []byte(`"grenade"`), []byte(`"\u001bX"`))
	for _, c := range []struct {
		at     int
		record Record
		want   string
	}{
		{header, bomb(pieces[header].prefix, 1<<30), "the limit is 12582912"},
		{header, bomb(pieces[header].prefix, 1<<20), "does not unpack to its 1048576 bytes"},
		{header, renamed.record(), "a name that cannot be shown"},
		{levelMap, bomb(pieces[levelMap].prefix, level.MaxFileBytes), "the limit is 67108864"},
		{firstSegment, bomb(pieces[firstSegment].prefix, 1<<30), "the limit is 67108864"},
		{firstSegment, bomb(pieces[firstSegment].prefix, 1000), "does not unpack"},
		{firstSegment, bomb(prefix{kind: schema.ReplayRecordSegment, last: MaxTicks}, 1000), "claims the ticks"},
		{firstSegment, pieces[firstSegment].pack(finishBlock(crowd, nil, nil)), "62 rows of Pictures; the limit is 61"},
		{firstSegment, bytes.Repeat(KeepAlive(), maxLeadingRecords), "limit of 65536 records before the first segment"},
		{key, withKeyFrameValue(1, "Loadout", 200), "that no match could"},
		{key, withKeyFrameValue(2, "Position.X", 0x7fc00000), "that no match could"},
	} {
		records := slices.Clone(honest)
		records[c.at] = c.record
		file := fileOf(records)
		var err error
		took := alloctest.Bytes(func() {
			var r *Reader
			if r, err = Open(bytes.NewReader(file), int64(len(file))); err == nil {
				_, err = r.Verify(recording.BuildOf(samplegame.Game), 0)
			}
		})
		if !strings.Contains(fmt.Sprint(err), c.want) || took > 16<<20 {
			t.Errorf("%d bytes took %d to give %v; want %s", len(file), took, err, c.want)
		}
	}
}

// countingReader is a file that knows how much of it has been read.
type countingReader struct {
	*bytes.Reader
	reads int
}

func (c *countingReader) ReadAt(to []byte, offset int64) (int, error) {
	c.reads++
	return c.Reader.ReadAt(to, offset)
}

func TestOpeningReadsEachRecordOnceAndASeekReadsOne(t *testing.T) {
	records := skirmish(t)
	file := countingReader{Reader: bytes.NewReader(fileOf(records))}
	r, err := Open(&file, file.Size())
	if opening := file.reads; err != nil || opening != len(records)+2 {
		t.Fatalf("%d reads for %d records, the signature and the header: %v", opening, len(records), err)
	}
	file.reads = 0
	if _, err := r.Seek(r.Last()); err != nil || file.reads != 1 {
		t.Errorf("%d reads: %v", file.reads, err)
	}
}

func TestWhatHasTheNameOfAMapsFileIsLookedAtBeforeItIsRead(t *testing.T) {
	packed := PackedMap{record: make(Record, maxEmbeddedBytes+1)}
	folder := t.TempDir()
	path := filepath.Join(folder, mapFileName(packed.sum))
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, 64<<20)); err != nil {
		t.Fatal(err)
	}
	var err error
	took := alloctest.Bytes(func() { _, err = packed.Beside(folder) })
	if held, _ := os.ReadFile(path); err != nil || took > 1<<20 || !bytes.Equal(held, packed.record) {
		t.Errorf("replacing a large file took %d bytes, left %d, and gave %v", took, len(held), err)
	}
	if _, err := new(Reader).readMapFile(os.DevNull); !strings.Contains(fmt.Sprint(err), "not a regular file") {
		t.Errorf("a device gave %v", err)
	}
}

func TestTheIndexEndsAtTheLimitOfRecords(t *testing.T) {
	file := fileOf(slices.DeleteFunc(skirmish(t), func(r Record) bool { return bytes.Equal(r, End()) }))
	size := int64(len(file))
	file = slices.Concat(file, KeepAlive(), KeepAlive())
	r, err := Open(bytes.NewReader(file), size)
	if err != nil {
		t.Fatal(err)
	}
	r.records = maxRecords - 1
	r.Grow(size + prefixBytes)
	if r.Damage() != nil {
		t.Errorf("the last record that fits gave %v", r.Damage())
	}
	r.Grow(size + 2*prefixBytes)
	if !strings.Contains(fmt.Sprint(r.Damage()), "limit of 4194304 records") {
		t.Errorf("one more gave %v", r.Damage())
	}
}
