package settings

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/mode"
)

// Files holds the content of the files that the settings name, apart from maps.
type Files struct {
	Rules    rules.Rules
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
	if s.Rules != "" {
		files.Rules, err = readParsed(s.Rules, rules.MaxFileBytes, rules.Parse)
		if err != nil {
			return Files{}, s.Fault("rules", err)
		}
	}
	if err := s.checkRoles(files.Rules.Loadouts); err != nil {
		return Files{}, err
	}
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

// checkRoles refuses a role limit whose name is a typo of a loadout's, as that loadout would have no limit.
// It allows other unknown names, since the rules may have removed those loadouts.
func (s *Settings) checkRoles(loadouts []rules.Loadout) error {
	for _, role := range slices.Sorted(maps.Keys(s.Match.RoleLimits)) {
		_, byDefault := mode.DefaultSettings().RoleLimits[role]
		if byDefault || slices.ContainsFunc(loadouts, func(l rules.Loadout) bool { return l.Name == role }) {
			continue
		}
		for _, loadout := range loadouts {
			if editDistance(strings.ToLower(fmt.Sprintf("%.64s", role)), strings.ToLower(loadout.Name)) <= 1 {
				return s.wrong("match.role_limits", "has %.64q, which is no loadout; did you mean %s?", role, loadout.Name)
			}
		}
	}
	return nil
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
