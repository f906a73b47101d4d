package settings

import (
	"net"
	"regexp"

	"github.com/salient-net/salient/core/common/securehttp"
)

// minRemoteRCONBytes is the shortest RCON password for a port that other machines can reach.
const minRemoteRCONBytes = 12

// An instance's name is that of a folder, on any system.
var instanceName = regexp.MustCompile(`^([a-z0-9][a-z0-9_-]{0,63})?$`)

func (s *Settings) checkCommands() error {
	host, _, _ := net.SplitHostPort(s.RCON)
	isRemote := host != "" && !securehttp.IsLoopbackHost(host)
	switch {
	case !instanceName.MatchString(s.Instance):
		return s.wrong("instance", "is %.80q, and must be up to 64 small letters, digits, dashes and underscores", s.Instance)
	case s.RCONPassword != "" && s.RCONPassword == s.Password:
		return s.wrong("rcon_password", "is the players' password, which would make each of them an owner")
	case isRemote && s.RCONPassword != "" && len(s.RCONPassword) < minRemoteRCONBytes:
		return s.wrong("rcon_password", "must have at least %d bytes, as rcon is not on loopback", minRemoteRCONBytes)
	}
	return nil
}
