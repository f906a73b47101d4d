package gamefolder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/script"
)

// ReadGame returns a folder's scripts, with those of the library that they use or that its SettingsFile switches on.
func ReadGame(folder string) ([]script.File, error) {
	files, err := ReadScripts(folder)
	if err != nil {
		return nil, err
	}
	return WithLibrary(folder, files)
}

// WithLibrary is ReadGame for scripts that have been read.
func WithLibrary(folder string, files []script.File) ([]script.File, error) {
	names, err := libraryNames(filepath.Join(folder, SettingsFile))
	if err != nil {
		return nil, err
	}
	return library.With(files, names...)
}

func libraryNames(path string) (names []string, err error) {
	const maxBytes = 256 << 10
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := textfile.Read(path, file, maxBytes)
	if err != nil {
		return nil, err
	}
	root, err := textfile.ParseTOML(path, text, maxBytes)
	if err != nil || root.Get("library") == nil {
		return nil, err
	}
	err = textfile.FieldOf(&names).Bind(root.Get("library"))
	return names, err
}
