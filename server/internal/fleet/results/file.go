package results

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	format = "salient-result"
	// Version 2 adds unfinished matches. A server that reads only version 1 would report one as a draw. Version 3
	// adds the game, any number of teams and a winning player, which a server that reads only version 2 would drop.
	version      = 3
	extension    = ".json"
	maxFileBytes = 4 << 20
	asideFolder  = "set-aside"
	// abandonedAfter is the age at which a temporary file is taken to be left by a writer that was killed.
	abandonedAfter = time.Minute
)

var (
	errNoFolder = errors.New("there is no state folder")
	errDamaged  = errors.New("it is not a whole result")
	// errNotOurs marks a result for another lobby, which another server that shares the folder may send.
	errNotOurs = errors.New("it is for another server")
)

// A Destination says which lobby a result is for, as servers of different lobbies may share a folder. A match of
// either field is enough, so a lobby may change its URL or its credential while results wait.
type Destination struct {
	URL string `json:"url"`
	// Credential is the first 8 bytes of a hash of the credential, in hex.
	Credential string `json:"credential"`
}

// To returns the destination for a lobby's URL and credential.
func To(url, credential string) Destination {
	sum := sha256.Sum256([]byte("salient results\x00" + credential))
	return Destination{url, hex.EncodeToString(sum[:8])}
}

type header struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type file struct {
	header
	Lobby Destination `json:"lobby"`
	Match lobby.Match `json:"match"`
}

// A store is the queue's folder. Other processes may add and remove files at any time.
type store struct {
	folder string
	lobby  Destination
}

// nameOf returns a match's file name. The names sort by time.
func nameOf(match *lobby.Match) string {
	return match.EndedAt.UTC().Format("20060102T150405Z-") + match.ID + extension
}

func (s store) encode(match *lobby.Match) []byte {
	data, _ := json.Marshal(file{header{format, version}, s.lobby, *match}) // cannot fail for these types
	return append(data, '\n')
}

// write saves a match under a name, which may be in asideFolder.
func (s store) write(name string, match *lobby.Match) error {
	if s.folder == "" {
		return errNoFolder
	}
	path := filepath.Join(s.folder, name)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	atomicfile.SyncFolder(filepath.Dir(s.folder))
	return statefile.Replace(path, s.encode(match))
}

func (s store) read(name string) (*lobby.Match, error) {
	path := filepath.Join(s.folder, name)
	if info, err := os.Stat(path); err == nil && info.Size() > maxFileBytes {
		return nil, fmt.Errorf("%w: it is over the limit of %d bytes", errDamaged, maxFileBytes)
	}
	data, err := statefile.Read(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	if data, err = textfile.Decode(name, data, maxFileBytes); err != nil { // someone may have fixed the file in an editor
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	}
	var f file
	if json.Unmarshal(data, &f.header) == nil && f.Format == format && f.Version > version {
		return nil, fmt.Errorf("%w: it has version %d, and this one reads %d", errNotOurs, f.Version, version)
	}
	switch err := json.Unmarshal(data, &f); {
	case err != nil:
		return nil, fmt.Errorf("%w: %w", errDamaged, err)
	case f.Format != format || f.Version < 1 || f.Match.ID == "":
		return nil, errDamaged
	case f.Lobby.URL != s.lobby.URL && f.Lobby.Credential != s.lobby.Credential:
		return nil, fmt.Errorf("%w: its lobby is %.200q, with another credential", errNotOurs, f.Lobby.URL)
	}
	return &f.Match, nil
}

// list returns the files that are waiting to be sent, oldest first.
func (s store) list() (names []string, err error) {
	if s.folder == "" {
		return nil, nil
	}
	entries, err := os.ReadDir(s.folder)
	for _, entry := range entries {
		name := entry.Name()
		whole := strings.EqualFold(filepath.Ext(name), extension)
		// The temporary file of a killed writer may hold a whole result.
		temporary := strings.HasPrefix(name, ".") && (strings.Contains(name, extension+".") && strings.HasSuffix(name, ".tmp") || strings.Contains(name, extension+"-"))
		if info, err := entry.Info(); err == nil && info.Mode().IsRegular() && (whole || temporary && time.Since(info.ModTime()) > abandonedAfter) {
			names = append(names, name)
		}
	}
	return names, err
}

func (s store) remove(name string) error { return os.Remove(filepath.Join(s.folder, name)) }

// setAside moves a file to asideFolder, without replacing any there, and returns its new path.
func (s store) setAside(name string) (string, error) {
	aside := filepath.Join(s.folder, asideFolder)
	if err := os.MkdirAll(aside, 0o700); err != nil {
		return "", err
	}
	path := filepath.Join(aside, strings.TrimPrefix(name, "."))
	if _, err := os.Lstat(path); err == nil {
		path = filepath.Join(aside, lobbyclient.NewID()+extension)
	}
	return path, os.Rename(filepath.Join(s.folder, name), path)
}
