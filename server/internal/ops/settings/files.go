package settings

import (
	"fmt"
	"maps"
	"strings"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

// Files holds the content of the files that the settings name, apart from maps and rules.
type Files struct {
	Blobs    map[string][]byte
	Manifest manifest.Manifest
	// Lobby is nil if there is none.
	Lobby *Lobby
}

// ReadFiles returns given with the files that the settings name in place of its parts, and added to its blobs. An
// error says which setting named the file.
func (r *Request) ReadFiles(given Files) (files Files, err error) {
	s := &r.Settings
	files = given
	if s.Manifest != "" {
		files.Manifest, err = readParsed(s.Manifest, manifest.MaxFileBytes, manifest.Parse)
		if err != nil {
			return Files{}, s.Fault("manifest", err)
		}
	}
	if s.Lobby != "" {
		files.Lobby, err = s.readLobby()
		if err != nil {
			return Files{}, err
		}
	}
	offers, err := readOffers(s.Offer)
	files.Blobs = map[string][]byte{}
	maps.Copy(files.Blobs, given.Blobs)
	maps.Copy(files.Blobs, offers)
	return files, s.Fault("offer", err)
}

// ReadRules returns the rules of the file that the settings name, or else given, if the mode can be played with them.
func (s *Settings) ReadRules(given rules.Rules) (read rules.Rules, err error) {
	read = given
	if s.Rules != "" {
		read, err = readParsed(s.Rules, rules.MaxFileBytes, rules.Parse)
		if err != nil {
			return read, s.Fault("rules", err)
		}
	}
	return read, s.checkModeRules(&read)
}

func readParsed[T any](path string, limitBytes int, parse func(name string, file []byte) (T, error)) (parsed T, err error) {
	file, err := statefile.Read(path, limitBytes)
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
		file, err := statefile.Read(path, wire.MaxOfferBytes)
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
