package parity

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/salient-net/salient/core/recording/parity"
)

const (
	// maxPinBytes limits a pin's file. It is many times the size of the pin of any trace that is small enough to
	// commit.
	maxPinBytes = 256 << 20
	shownNames  = 12
)

// A pin holds the hashes that one version of the simulation and the game gives for a trace. Its file is gzipped JSON.
type pin struct {
	SimVersion  int
	TraceSHA256 string
	parity.Result
}

func pinPath(trace string) string { return strings.TrimSuffix(trace, traceSuffix) + pinSuffix }

func hashFile(path string) (string, error) {
	file, err := os.ReadFile(path)
	return fmt.Sprintf("%x", sha256.Sum256(file)), err
}

// readPin returns the pin beside a trace, if it was made for that very trace.
func readPin(trace string) (*pin, error) {
	file, err := os.Open(pinPath(trace))
	if err != nil {
		return nil, err
	}
	defer file.Close()
	var text []byte
	unpacked, err := gzip.NewReader(file)
	if err == nil {
		text, err = io.ReadAll(io.LimitReader(unpacked, maxPinBytes))
	}
	var p pin
	if err == nil {
		err = json.Unmarshal(text, &p)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is damaged: %w", file.Name(), err)
	}
	hash, err := hashFile(trace)
	if err == nil && hash != p.TraceSHA256 {
		err = fmt.Errorf("%s was made for another trace", file.Name())
	}
	return &p, err
}

func writePin(trace string, version int, result parity.Result) error {
	hash, err := hashFile(trace)
	if err != nil {
		return err
	}
	var file bytes.Buffer
	packer := gzip.NewWriter(&file)
	if err := errors.Join(json.NewEncoder(packer).Encode(pin{version, hash, result}), packer.Close()); err != nil {
		return err
	}
	return os.WriteFile(pinPath(trace), file.Bytes(), 0o644)
}

// compare returns an error that says where a result, run with Mark, differs from the pin.
func (p *pin) compare(trace string, got parity.Result) error {
	step := firstDifference(p.Hashes, got.Hashes)
	if step == 0 {
		return nil
	}
	text := fmt.Sprintf("%s differs from its pin at tick %d", filepath.Base(trace), step)
	entities := p.Entities.Differing(got.Entities, step)
	fields := p.Fields.Differing(got.Fields, step)
	if len(entities)+len(fields) == 0 {
		return errors.New(text + ", but in no value: a field has been added, removed or moved")
	}
	periodEnd := min((step+parity.MarkTicks-1)/parity.MarkTicks*parity.MarkTicks, len(p.Hashes))
	text += fmt.Sprintf("; by tick %d these differ:", periodEnd)
	if len(entities) > 0 {
		text += "\n  entities: " + strings.Join(shorten(entities, shownNames), ", ")
	}
	return errors.New(text + "\n  fields: " + strings.Join(shorten(fields, shownNames), ", "))
}

// compareWithPins checks the marked result of each trace, and the versions, against the pins.
func (p Project) compareWithPins(traces []string, results []parity.Result) error {
	var faults []error
	for i, trace := range traces {
		pinned, err := readPin(trace)
		if err == nil {
			err = pinned.compare(trace, results[i])
		}
		if err == nil {
			err = p.compareVersions(filepath.Base(trace), pinned, results[i].Versions)
		}
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return fmt.Errorf("%w\nif the change is deliberate, run %s", err, p.pinAdvice())
	}
	return nil
}

func (p Project) compareVersions(trace string, pinned *pin, built parity.Versions) error {
	if p.isModule() {
		if was := pinned.Versions; was != built {
			return fmt.Errorf("%s was pinned at version %d of the game and %d of Salient's simulation, and they are now %d and %d",
				trace, was.Game, was.Simulation, built.Game, built.Simulation)
		}
		return nil
	}
	version, err := p.readVersion()
	if err == nil && pinned.SimVersion != version {
		err = fmt.Errorf("%s was pinned at version %d, and sim.Version is %d", trace, pinned.SimVersion, version)
	}
	return err
}
