package dial

import (
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/netcode/credential"
)

const (
	keyVersion      = 1
	maxKeyFileBytes = 4 << 10
	keyFileFormat   = `# A player's key for Salient's servers. Whoever has the secret can play as this player: never share this file.
# The identity is no secret. It is what a server's host asks for.
version = %d
identity = %q
secret = "%x"
`
)

// ErrDamagedKey is what LoadKey's error wraps if the file holds no key, or not the one that was written to it.
var ErrDamagedKey = errors.New("the player's key is damaged")

// NewKey returns a random key, and so a new identity.
func NewKey() (key client.Key) {
	_, _ = rand.Read(key[:]) // never fails
	return key
}

// LoadKey returns the key in a file, for Options.Key. If there is no such file it makes one, and its folder, for this
// user alone. It never replaces a file. It locks PATH.lock while it writes, so that programs that start together agree.
func LoadKey(path string) (client.Key, error) {
	key, err := readKey(path)
	if !errors.Is(err, fs.ErrNotExist) {
		return key, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return client.Key{}, err
	}
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return client.Key{}, err
	}
	defer lock.Close()
	if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) { // another program was first, or it is a broken link
		return readKey(path)
	}
	key = NewKey()
	if err := atomicfile.Write(path, fmt.Appendf(nil, keyFileFormat, keyVersion, key.Identity(), key[:]), 0o600); err != nil {
		return client.Key{}, err
	}
	return key, nil
}

func readKey(path string) (client.Key, error) {
	file, err := os.Open(path)
	if err != nil {
		return client.Key{}, err
	}
	defer file.Close()
	text, err := textfile.Read(path, file, maxKeyFileBytes)
	if _, unreadable := errors.AsType[*fs.PathError](err); unreadable {
		return client.Key{}, err
	}
	if err != nil {
		return client.Key{}, fmt.Errorf("%w: %w", ErrDamagedKey, err)
	}
	return parseKey(path, text)
}

// parseKey checks the secret against the identity, as any changed digit would otherwise make another player's key.
func parseKey(path string, text []byte) (client.Key, error) {
	document, err := textfile.ParseTOML(path, text, maxKeyFileBytes)
	if err != nil {
		return client.Key{}, fmt.Errorf("%w: %w", ErrDamagedKey, err)
	}
	if _, err := document.Version(keyVersion); err != nil {
		return client.Key{}, err
	}
	var stored struct {
		Identity string `toml:"identity"`
		Secret   string `toml:"secret"`
	}
	if err := textfile.FieldOf(&stored).Bind(document.Without("version")); err != nil {
		return client.Key{}, fmt.Errorf("%w: %w", ErrDamagedKey, err)
	}
	secret, err := hex.DecodeString(strings.TrimSpace(stored.Secret))
	if err != nil || len(secret) != len(client.Key{}) {
		return client.Key{}, fmt.Errorf("%w: %s: secret must be %d hex digits", ErrDamagedKey, path, 2*len(client.Key{}))
	}
	key := client.Key(secret)
	if identity, err := credential.ParseIdentity(stored.Identity); err != nil || identity != key.Identity() {
		return client.Key{}, fmt.Errorf("%w: %s: secret does not belong to identity", ErrDamagedKey, path)
	}
	return key, nil
}
