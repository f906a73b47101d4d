package replay

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/schema"
)

// maxEmbeddedBytes is the largest packed map that is stored in each replay. A larger one would take more room than
// minutes of play, so the replays in a folder share it as a separate file.
const maxEmbeddedBytes = 256 << 10

// A PackedMap is a level as a replay stores it. One can serve any number of matches.
type PackedMap struct {
	record Record
	sum    [sha256.Size]byte
}

// PackMap compresses a level, which takes a while for a large one.
func PackMap(l *level.Level) *PackedMap {
	file := l.Encode()
	return &PackedMap{prefix{kind: schema.ReplayRecordMap}.pack(file), sha256.Sum256(file)}
}

// Bytes returns the packed size.
func (m *PackedMap) Bytes() int { return len(m.record) }

func mapFileName(sum [sha256.Size]byte) string { return fmt.Sprintf("%x.srep-map", sum[:8]) }

// Beside returns the map record for a replay that is written in a folder. For a large map that record is empty,
// and Beside writes the map's own file in the folder, unless it is there already.
func (m *PackedMap) Beside(folder string) (Record, error) {
	if len(m.record) <= maxEmbeddedBytes {
		return m.record, nil
	}
	path := filepath.Join(folder, mapFileName(m.sum))
	empty := prefix{kind: schema.ReplayRecordMap}.seal(make([]byte, prefixBytes))
	if m.isAt(path) {
		return empty, nil
	}
	// Other servers may be reading or writing the same file.
	return empty, atomicfile.Write(path, m.record, 0o600)
}

// isAt reports whether a file holds this map. It reads the file only if the size matches.
func (m *PackedMap) isAt(path string) bool {
	if info, err := os.Stat(path); err != nil || info.Size() != int64(len(m.record)) {
		return false
	}
	held, err := os.ReadFile(path)
	return err == nil && slices.Equal(held, m.record)
}

// Level loads the map: from the replay, from its file beside the replay, or from those built in.
func (r *Reader) Level() (*level.Level, error) {
	if r.level.size > 0 {
		l, err := r.unpackMap(r.level, r.from)
		return l, r.level.wrapError(err)
	}
	name := mapFileName(r.MapSHA256)
	if file, ok := r.from.(interface{ Name() string }); ok {
		path := filepath.Join(filepath.Dir(file.Name()), name)
		if l, err := r.readMapFile(path); err == nil {
			return l, nil
		} else if !errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("the replay's map, %s: %w", path, err)
		}
	}
	if l := maps.Find(r.MapName, r.MapSHA256); l != nil {
		return l, nil
	}
	return nil, fmt.Errorf("the map %q is in the file %s, which the server wrote beside the replay: keep the two in one folder", r.MapName, name)
}

func (r *Reader) readMapFile(path string) (*level.Level, error) {
	// Opening a named pipe would wait for a writer.
	info, err := os.Stat(path)
	if err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, errors.New("it is not a regular file")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var raw [prefixBytes]byte
	if _, err := io.ReadFull(file, raw[:]); err != nil {
		return nil, err
	}
	head, err := parsePrefix(&raw)
	if err == nil && info.Size() < prefixBytes+head.size {
		err = errors.New("it is cut short")
	}
	if err != nil {
		return nil, err
	}
	return r.unpackMap(indexedRecord{prefix: head}, file)
}

func (r *Reader) unpackMap(at indexedRecord, from io.ReaderAt) (*level.Level, error) {
	file, err := at.unpack(from)
	if err != nil {
		return nil, err
	}
	if sha256.Sum256(file) != r.MapSHA256 {
		return nil, errors.New("it is not the map that the header names")
	}
	return level.Decode(file)
}
