package admins

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"

	"github.com/salient-net/salient/core/common/statedir"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	fileVersion  = 1
	maxFileBytes = 1 << 20
)

type file struct {
	Version int     `json:"version"`
	Admins  []Admin `json:"admins"`
}

// readFile returns a folder's list as text, which is nil if there is no file.
func readFile(folder string) ([]byte, error) {
	text, err := statefile.ReadText(filepath.Join(folder, statedir.AdminsFile), maxFileBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return append([]byte{}, text...), err
}

func parse(text []byte) ([]Admin, error) {
	if text == nil {
		return nil, nil
	}
	var header struct{ Version int }
	err := json.Unmarshal(text, &header)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return nil, fmt.Errorf("line %d: %w", 1+bytes.Count(text[:syntax.Offset], []byte("\n")), err)
	}
	if err == nil && header.Version != fileVersion {
		return nil, fmt.Errorf("it has version %d, and this server reads %d", header.Version, fileVersion)
	}
	var f file
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&f); err != nil {
		return nil, err
	}
	return f.Admins, checkAll(f.Admins)
}

func writeFile(folder string, all []Admin) error {
	text, err := json.MarshalIndent(file{fileVersion, append([]Admin{}, all...)}, "", "  ")
	if err != nil {
		return err
	}
	return statefile.Replace(filepath.Join(folder, statedir.AdminsFile), append(text, '\n'))
}
