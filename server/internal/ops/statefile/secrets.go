package statefile

import (
	"crypto/rand"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/core/transport/secure"
)

const (
	keyMagic   = "salient-key"
	keyVersion = 1

	minTokenBytes, maxTokenBytes = 16, 256
)

// Key returns the folder's server key, and makes one if there is none. It never replaces a damaged
// one, as clients may have pinned it.
func Key(folder string) (secure.Key, error) { return loadKey(folder, false) }

// TryKey is a dry run of Key, for a folder that exists: it fails as Key would, and writes no key.
func TryKey(folder string) (secure.Key, error) { return loadKey(folder, true) }

func loadKey(folder string, dryRun bool) (secure.Key, error) {
	fresh, err := secure.GenerateKey(rand.Reader)
	if err != nil {
		return secure.Key{}, err
	}
	path := filepath.Join(folder, statedir.KeyFile)
	text, err := readOrCreate(path, fmt.Sprintf("%s %d\n%s\n", keyMagic, keyVersion, fresh.Secret()), dryRun)
	if err != nil {
		return secure.Key{}, err
	}
	words := strings.Fields(text)
	if len(words) >= 2 && words[0] == keyMagic {
		version, _ := strconv.Atoi(words[1])
		if version > keyVersion {
			return secure.Key{}, fmt.Errorf("%s has version %d, and this server reads %d: use a newer server", path, version, keyVersion)
		}
		if key, err := secure.ParseKey(strings.Join(words[2:], " ")); err == nil && version == keyVersion {
			return key, nil
		}
	}
	return secure.Key{}, fmt.Errorf("%s is not a server key: restore it, or delete it to get a new one", path)
}

// Token returns the folder's admin token, and makes one if there is none. The file holds the token
// alone, so that a script can read it.
func Token(folder string) (string, error) { return loadToken(folder, false) }

// TryToken is a dry run of Token, for a folder that exists: it fails as Token would, and writes no token.
func TryToken(folder string) (string, error) { return loadToken(folder, true) }

func loadToken(folder string, dryRun bool) (string, error) {
	path := filepath.Join(folder, statedir.TokenFile)
	text, err := readOrCreate(path, rand.Text()+"\n", dryRun)
	if err != nil {
		return "", err
	}
	token := strings.TrimSpace(text)
	if err := CheckToken(token); err != nil {
		return "", fmt.Errorf("%s: the token %w; delete the file to get a new one", path, err)
	}
	return token, nil
}

var errBadToken = errors.New("must be 16 to 256 characters of ASCII, with no spaces")

// CheckToken refuses a token that is short enough to guess, or that an HTTP header cannot carry.
func CheckToken(token string) error {
	if len(token) < minTokenBytes || len(token) > maxTokenBytes || strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return errBadToken
	}
	return nil
}
