package main

import (
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/salient-net/salient/core/manifest"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/wire"
)

// readUpTo reads one byte beyond the limit, so that the caller can tell a file that is over it.
func readUpTo(path string, limitBytes int64) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, limitBytes+1))
}

func loadRules(path string) (rules.Rules, error) {
	if path == "" {
		return rules.Default(), nil
	}
	document, err := readUpTo(path, rules.MaxFileBytes)
	if err != nil {
		return rules.Rules{}, err
	}
	return rules.Parse(path, document)
}

// loadManifest takes "" for a mistake, such as an unset variable, that would turn the check off.
func loadManifest(path *string) (manifest.Manifest, error) {
	if path == nil {
		return nil, nil
	}
	file, err := readUpTo(*path, manifest.MaxFileBytes)
	if err != nil {
		return nil, fmt.Errorf("--manifest: %w", err)
	}
	return manifest.Parse(*path, file)
}

func loadBlobs(offers []string) (map[string][]byte, error) {
	if len(offers) > wire.MaxOffers {
		return nil, fmt.Errorf("--offer is given %d times; the limit is %d", len(offers), wire.MaxOffers)
	}
	blobs := map[string][]byte{}
	for _, offer := range offers {
		name, path, ok := strings.Cut(offer, "=")
		if _, taken := blobs[name]; !ok || taken {
			return nil, fmt.Errorf("--offer %q: write NAME=FILE, with a different name each time", offer)
		}
		file, err := readUpTo(path, wire.MaxOfferBytes)
		if err != nil {
			return nil, fmt.Errorf("--offer %q: %w", name, err)
		}
		if len(file) > wire.MaxOfferBytes {
			return nil, fmt.Errorf("--offer %q: %s is over the limit of %d bytes", name, path, wire.MaxOfferBytes)
		}
		blobs[name] = file
	}
	return blobs, nil
}
