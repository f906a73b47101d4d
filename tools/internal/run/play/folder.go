package play

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/bot"
)

// settings are what a match was started with. Any change needs a restart, unlike one of the design.
type settings struct {
	Scene, Mode string
	Bots, Teams int
	Skill       bot.Skill
	// ServerBuilt is when the server's program was written, in Unix nanoseconds.
	ServerBuilt int64
}

// A status is what the host tells the other games.
type status struct {
	Settings settings
	Address  string
	// Failure is why the server has ended, if the host knows.
	Failure string
}

// A folder holds the locks and files through which the game instances of one match communicate.
type folder string

const (
	wantedFile = "wanted.json"
	statusFile = "status.json"
	logFile    = "server.log"
	// gameFolder has the scripts, rules and settings that the server runs.
	gameFolder = "game"
)

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) lock(name string) *flock.Flock { return flock.New(f.path(name + ".lock")) }

func (f folder) write(name string, value any) error {
	content, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return os.WriteFile(f.path(name), content, 0o600)
}

// read reports false for a file that is missing or half written. The next poll tries again.
func (f folder) read(name string, value any) bool {
	content, err := os.ReadFile(f.path(name))
	return err == nil && json.Unmarshal(content, value) == nil
}

// hasHost tests the lock "host" rather than the status file, which a killed host leaves behind.
func (f folder) hasHost() bool {
	lock := f.lock("host")
	defer lock.Close()
	free, err := lock.TryRLock()
	return !free && err == nil
}

// endReason returns why there is no longer a host.
func (f folder) endReason() error {
	var last status
	f.read(statusFile, &last)
	return errors.New(cmp.Or(last.Failure, "the local server has ended"))
}
