package settings

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/state"
	"github.com/salient-net/salient/core/wire"
	"github.com/salient-net/salient/server/internal/bans"
	"github.com/salient-net/salient/server/internal/keep"
)

// Files are what the files that the settings name hold, maps aside.
type Files struct {
	Rules    rules.Rules
	Blobs    map[string][]byte
	Manifest manifest.Manifest
	// Lobby is nil if there is none.
	Lobby *Lobby
}

// ReadFiles names the setting in any error.
func (r *Request) ReadFiles() (files Files, err error) {
	s := &r.Settings
	if r.Check {
		if err := s.checkState(); err != nil {
			return Files{}, err
		}
	}
	if files.Rules = rules.Default(); s.Rules != "" {
		if files.Rules, err = readParsed(s.Rules, rules.MaxFileBytes, rules.Parse); err != nil {
			return Files{}, s.Fault("rules", err)
		}
	}
	if s.Manifest != "" {
		if files.Manifest, err = readParsed(s.Manifest, manifest.MaxFileBytes, manifest.Parse); err != nil {
			return Files{}, s.Fault("manifest", err)
		}
	}
	if s.Lobby != "" {
		if files.Lobby, err = s.readLobby(); err != nil {
			return Files{}, err
		}
	}
	files.Blobs, err = readOffers(s.Offer)
	return files, s.Fault("offer", err)
}

// checkState reads what a start would of the state folder, and makes nothing that is missing.
func (s *Settings) checkState() (err error) {
	folder := s.State
	if folder == "" {
		if folder, err = state.DefaultFolder(); err != nil {
			return nil //nolint:nilerr // a server runs without one
		}
	}
	has := func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return err == nil
	}
	if has(state.KeyFile) {
		_, err = keep.Key(folder)
	}
	if err == nil && has(state.TokenFile) && s.AdminToken == "" && s.Admin != Off {
		_, err = keep.Token(folder)
	}
	if err == nil && has(state.BansFile) {
		_, err = bans.Open(folder)
	}
	return err
}

func readParsed[T any](path string, limitBytes int, parse func(name string, file []byte) (T, error)) (parsed T, err error) {
	file, err := keep.Read(path, limitBytes)
	if err != nil {
		return parsed, err
	}
	return parse(path, file)
}

func readOffers(offers []string) (map[string][]byte, error) {
	if len(offers) > wire.MaxOffers {
		return nil, fmt.Errorf("there are %d; the limit is %d", len(offers), wire.MaxOffers)
	}
	blobs, listed := map[string][]byte{}, wire.Offers{}
	for _, offer := range offers {
		name, path, ok := strings.Cut(offer, "=")
		if _, taken := blobs[name]; !ok || taken {
			return nil, fmt.Errorf("%q: write NAME=FILE, with a different name each time", offer)
		}
		file, err := keep.Read(path, wire.MaxOfferBytes)
		if err != nil {
			return nil, err
		}
		listed.Offers = append(listed.Offers, wire.Offer{Name: name, FileBytes: len(file), StreamBytes: 1})
		if err := listed.Check(); err != nil {
			return nil, err
		}
		blobs[name] = file
	}
	return blobs, nil
}
