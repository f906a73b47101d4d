package sanctions

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/fleet/results"
	"github.com/salient-net/salient/server/internal/ops/bans"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	changeFormat, changePrefix = "salient-sanction", "change-"
	copyFormat, copyPrefix     = "salient-sanctions", "list-"
	version                    = 1
	extension                  = ".json"
	maxChangeBytes             = 64 << 10
	maxCopyBytes               = 256 << 20
	// copyRetention is how long the copy for another credential is kept unchanged. A running server's changes daily.
	copyRetention = 30 * 24 * time.Hour
)

// errNotOurs marks a change that another server of the folder may send.
var errNotOurs = errors.New("it is for another server")

// A folder has a file for each queued change, and a copy of the lobby's list for each credential. Other processes may
// add and remove files at any time.
type folder struct {
	path  string
	lobby results.Destination
}

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type changeFile struct {
	header
	Lobby  results.Destination `json:"lobby"`
	Change lobbyclient.Change  `json:"change"`
}

type copyFile struct {
	header
	Source  string       `json:"source"`
	Entries []bans.Entry `json:"entries"`
}

func changeFileName(change *lobbyclient.Change) string {
	return changePrefix + change.Since.Format("20060102T150405.000000000Z-") + change.ID + extension
}

func (f folder) copyName() string { return copyPrefix + f.lobby.Credential + extension }

func (f folder) write(name string, content any) error {
	data, err := json.Marshal(content)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(f.path, 0o700); err != nil {
		return err
	}
	atomicfile.SyncFolder(filepath.Dir(f.path))
	return statefile.Replace(filepath.Join(f.path, name), append(data, '\n'))
}

func (f folder) read(name, format string, maxBytes int, into any) error {
	path := filepath.Join(f.path, name)
	data, err := statefile.ReadText(path, maxBytes) // someone may have fixed the file in an editor
	if err != nil {
		return err
	}
	var h header
	err = json.Unmarshal(data, &h)
	switch {
	case err != nil:
	case h.Format != format || h.Version < 1:
		err = fmt.Errorf("its format must be %q, of version %d", format, version)
	case h.Version > version:
		err = fmt.Errorf("it has version %d, and this server reads %d", h.Version, version)
	default:
		err = json.Unmarshal(data, into)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

func (f folder) writeChange(name string, change *lobbyclient.Change) error {
	return f.write(name, changeFile{header{changeFormat, version}, f.lobby, *change})
}

// readChange takes a change that was made with this credential, or with another of the same source at the same URL. Any
// other would be filed under the wrong host.
func (f folder) readChange(name, source string) (lobbyclient.Change, error) {
	var file changeFile
	if err := f.read(name, changeFormat, maxChangeBytes, &file); err != nil {
		return file.Change, err
	}
	change := file.Change
	if file.Lobby.Credential != f.lobby.Credential && (file.Lobby.URL != f.lobby.URL || change.Source != source) {
		return change, errNotOurs
	}
	err := change.Check()
	if !lobbyclient.IsID(change.ID) || change.Identity == "" || change.Address.IsValid() || change.Since.IsZero() {
		err = errors.New("a change needs an id of 32 hex digits, an identity and the time since, and has no address")
	}
	if err != nil {
		return change, fmt.Errorf("%s: %w", filepath.Join(f.path, name), err)
	}
	return change, nil
}

// removeChange may leave the file. It is then sent again, and the lobby counts it once.
func (f folder) removeChange(name string) { _ = os.Remove(filepath.Join(f.path, name)) }

// list leaves a folder that cannot be read for the next write to report.
func (f folder) list(prefix string) (found []fs.DirEntry) {
	if f.path == "" {
		return nil
	}
	entries, _ := os.ReadDir(f.path)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), prefix) && strings.HasSuffix(entry.Name(), extension) {
			found = append(found, entry)
		}
	}
	return found
}

// listChanges returns the oldest first.
func (f folder) listChanges() (names []string) {
	for _, entry := range f.list(changePrefix) {
		names = append(names, entry.Name())
	}
	return names
}

func (f folder) writeCopy(c *lobbyCopy) error {
	file := copyFile{header{copyFormat, version}, c.source, []bans.Entry{}}
	for _, listed := range c.entries {
		file.Entries = append(file.Entries, listed...)
	}
	return f.write(f.copyName(), file)
}

// readCopy returns an empty copy with any error.
func (f folder) readCopy() (*lobbyCopy, error) {
	var file copyFile
	if f.path == "" {
		return &lobbyCopy{}, nil
	}
	if err := f.read(f.copyName(), copyFormat, maxCopyBytes, &file); errors.Is(err, fs.ErrNotExist) {
		return &lobbyCopy{}, nil
	} else if err != nil {
		return &lobbyCopy{}, err
	}
	// It has no cursor, so the whole list is read at each start, and a file that is wrong does not stay so.
	c := &lobbyCopy{source: file.Source, entries: map[key][]bans.Entry{}}
	for _, e := range file.Entries {
		if isUsable(&e) {
			c.entries[keyOf(&e)] = append(c.entries[keyOf(&e)], e)
		}
	}
	return c, nil
}

func (f folder) removeOldCopies() {
	for _, entry := range f.list(copyPrefix) {
		if info, err := entry.Info(); err == nil && entry.Name() != f.copyName() && time.Since(info.ModTime()) > copyRetention {
			_ = os.Remove(filepath.Join(f.path, entry.Name())) // the next scan tries again
		}
	}
}
