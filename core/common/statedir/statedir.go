// Package statedir says where a server keeps its persistent files, so that the server and the tools agree. It knows
// nothing of what the files hold.
//
// Its API is not stable: only other parts of Salient should import it.
package statedir

import (
	"os"
	"path/filepath"
	"runtime"
)

// The files of a state folder.
const (
	KeyFile   = "server.key"
	TokenFile = "admin.token"
	BansFile  = "bans.toml"
	// AdminsFile has the named admins.
	AdminsFile = "admins.json"
	// InstancesFolder has a state folder for each value of the setting "instance".
	InstancesFolder = "instances"
	// ResultsFolder has the matches that a lobby has yet to acknowledge.
	ResultsFolder = "results"
)

// ServiceFolder is the state folder of the systemd unit.
const ServiceFolder = "/var/lib/salient"

// Instance returns the folder of the servers that are kept apart under a name. With no name it is the state folder.
func Instance(state, name string) string {
	if name == "" {
		return state
	}
	return filepath.Join(state, InstancesFolder, name)
}

// DefaultFolder returns the user's own state folder, which need not exist yet.
func DefaultFolder() (string, error) {
	if base := os.Getenv("XDG_STATE_HOME"); filepath.IsAbs(base) {
		return filepath.Join(base, "salient"), nil
	}
	if runtime.GOOS == "windows" || runtime.GOOS == "darwin" {
		base, err := os.UserConfigDir()
		return filepath.Join(base, "salient"), err
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "state", "salient"), err
}
