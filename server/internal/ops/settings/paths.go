package settings

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/maps"
)

// anchor makes the paths that a file gives relative to its folder.
func (f field) anchor(folder string) (err error) {
	if !f.is("path") && !f.is("map") {
		return nil
	}
	switch to := f.value.Addr().Interface().(type) {
	case *string:
		*to, err = f.anchored(folder, *to)
	case *[]string:
		for i := 0; i < len(*to) && err == nil; i++ {
			(*to)[i], err = f.anchored(folder, (*to)[i])
		}
	}
	return err
}

var windowsRoot = regexp.MustCompile(`^([A-Za-z]:[\\/]|\\)`)

// anchored takes \ between folders on every system, so that a file from Windows means the same elsewhere.
func (f field) anchored(folder, text string) (string, error) {
	name, path := "", text
	if f.key == "offer" {
		at := strings.Index(text, "=") + 1
		name, path = text[:at], text[at:]
	}
	switch {
	case path == "" || filepath.IsAbs(path) || f.is("map") && slices.Contains(maps.Names(), path):
		return text, nil
	case windowsRoot.MatchString(path):
		return "", fmt.Errorf("has the Windows path '%.80s', which names no place on this machine: give one that does, or one relative to this file", path)
	}
	path = strings.ReplaceAll(path, `\`, "/")
	if folder == "." {
		return name + path, nil
	}
	joined := filepath.Join(folder, path)
	if strings.HasSuffix(path, "/") {
		joined += "/"
	}
	return name + joined, nil
}
