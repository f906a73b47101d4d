package settings

import (
	"fmt"
	"net"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// Voice is the table [voice]. With the zero value, the server runs a relay of its own.
type Voice struct {
	Listen         string `toml:"listen" value:"HOST:PORT" is:"needed,address,off" help:"UDP address of the built-in voice relay, or 'off' for no voice (default: the game's, with 1000 added to its port)."`
	Relay          string `toml:"relay" value:"HOST:PORT" is:"needed,address" help:"A salient-voice relay to use in place of the built-in one."`
	Credential     string `toml:"credential" value:"TEXT" is:"needed,secret" help:"What that relay knows its servers by."`
	CredentialFile string `toml:"credential_file" value:"FILE" is:"needed,path" help:"A file that holds that credential."`
	PublicAddress  string `toml:"public_address" value:"[HOST]:PORT" bytes:"255" is:"needed,address" help:"Where players reach the relay, if that is not where it listens."`
}

// Check finds the faults that a field's tags cannot express.
func (v *Voice) Check() error {
	for _, field := range [][2]string{{"relay", v.Relay}, {"public_address", v.PublicAddress}} {
		if _, port, err := net.SplitHostPort(field[1]); err == nil && !isPort(port) {
			return textfile.Errorf(field[0], "is %.80q, and must have a port from 1 to 65535", field[1])
		}
	}
	switch {
	case v.Relay == "" && v.Credential != "":
		return textfile.Errorf("credential", "needs voice.relay, the relay's address")
	case v.Relay == "" && v.CredentialFile != "":
		return textfile.Errorf("credential_file", "needs voice.relay, the relay's address")
	case v.Relay == "":
		return nil
	case v.Listen != "" && v.Listen != Off:
		return textfile.Errorf("relay", "is set, and so is voice.listen, which is for the built-in relay: keep one")
	case v.Credential == "" && v.CredentialFile == "":
		return textfile.Errorf("relay", "needs voice.credential or voice.credential_file")
	case v.Credential != "" && v.CredentialFile != "":
		return textfile.Errorf("credential_file", "is set, and so is voice.credential: keep one")
	case v.Credential != "" && statefile.CheckToken(v.Credential) != nil:
		return textfile.Errorf("credential", "%v", statefile.CheckToken(v.Credential))
	}
	return nil
}

// ReadVoiceCredential returns the credential that a file holds.
func ReadVoiceCredential(path string) (string, error) {
	text, err := statefile.ReadText(path, maxTextBytes)
	if err != nil {
		return "", err
	}
	credential := strings.TrimSpace(string(text))
	if err := statefile.CheckToken(credential); err != nil {
		return "", fmt.Errorf("%s: the credential %w", path, err)
	}
	return credential, nil
}
