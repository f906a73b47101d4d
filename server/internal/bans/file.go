package bans

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/salient-net/salient/server/internal/keep"
)

const (
	fileVersion = 1
	// maxFileBytes holds MaxBans with every text at its limit and escaped.
	maxFileBytes = 8 << 20
)

type file struct {
	Version int     `toml:"version"`
	Bans    []entry `toml:"ban,omitempty"`
}

type entry struct {
	Address string    `toml:"address"`
	Name    string    `toml:"name,omitempty"`
	Reason  string    `toml:"reason,omitempty"`
	Since   time.Time `toml:"since,omitzero"`
	Until   time.Time `toml:"until,omitzero"`
}

// readFile takes a missing file for an empty list.
func readFile(path string) ([]Ban, error) {
	text, err := keep.ReadText(path, maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var f file
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(&f)
	switch {
	case f.Version > fileVersion:
		return nil, fmt.Errorf("%s has version %d, and this server reads %d: use a newer server", path, f.Version, fileVersion)
	case err != nil:
		return nil, explain(path, err)
	case f.Version != fileVersion:
		return nil, fmt.Errorf("%s:1: the file must start with version = %d", path, fileVersion)
	case len(f.Bans) > MaxBans:
		return nil, fmt.Errorf("%s has %d bans; the limit is %d", path, len(f.Bans), MaxBans)
	}
	bans := make([]Ban, len(f.Bans))
	for i, e := range f.Bans {
		address, err := ParseAddress(e.Address)
		if err = errors.Join(err, CheckText("name", e.Name), CheckText("reason", e.Reason)); err != nil {
			return nil, fmt.Errorf("%s: ban %d: %w", path, i+1, err)
		}
		bans[i] = Ban{address, e.Name, e.Reason, e.Since, e.Until}
	}
	return bans, nil
}

func explain(path string, err error) error {
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: %s is not a known key", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		return fmt.Errorf("%s:%d: %w", path, line, err)
	}
	return fmt.Errorf("%s: %w", path, err)
}

func writeFile(path string, bans []Ban) error {
	f := file{Version: fileVersion}
	for _, b := range bans {
		f.Bans = append(f.Bans, entry{b.Address.String(), b.Name, b.Reason, b.Since, b.Until})
	}
	text, err := toml.Marshal(f)
	if err != nil {
		return err
	}
	return keep.Replace(path, text)
}
