package manifest

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
)

func sample(t *testing.T) (Manifest, string) {
	file, err := os.ReadFile("testdata/version1.manifest")
	if err != nil {
		t.Fatal(err)
	}
	return Manifest{"empty": sha256.Sum256(nil), "walls/old stöne #1.png": sha256.Sum256([]byte("stone"))}, string(file)
}

func TestAFolderGivesTheFrozenSample(t *testing.T) {
	_, file := sample(t)
	files := fstest.MapFS{"empty": {}, "walls/old stöne #1.png": {Data: []byte("stone")}, ".godot/a": {}, "walls/.b": {}, "skipped/c": {}}
	m, err := Files{files}.Scan(t.Context(), func(path string) bool { return path == "skipped" })
	if err != nil || string(m.Encode()) != file {
		t.Errorf("%v\n%s", err, m.Encode())
	}
}

func TestTheSampleIsReadHoweverItWasSaved(t *testing.T) {
	want, file := sample(t)
	for _, variant := range []string{
		file, "\ufeff" + file, strings.ReplaceAll(file, "\n", " \r\n\r\n"), strings.ReplaceAll(file, "\n", "\r"), "# note\n" + strings.TrimSpace(file),
		strings.ReplaceAll(file, "  ", " *"), strings.ReplaceAll(file, "  ", "\t./"), strings.Replace(file, "e3b0c", "E3B0C", 1),
	} {
		if got, err := Parse("m", []byte(variant)); err != nil || !maps.Equal(got, want) {
			t.Errorf("%q: %v", variant, err)
		}
	}
}

func TestAFaultIsNamedWithItsLine(t *testing.T) {
	_, file := sample(t)
	hash := strings.Repeat("0", 64)
	crowd := Manifest{}
	for i := range MaxPaths + 1 {
		crowd[fmt.Sprint(i)] = [32]byte{}
	}
	for want, bad := range map[string]string{
		"m: the manifest names no file":         "salient-manifest 1\n",
		"m:1: a manifest starts":                hash + "  a",
		`m:1: the manifest has version "2"`:     "salient-manifest 2",
		"m:4: expected a SHA-256":               file + "abcd  a",
		"m:5: expected a SHA-256":               file + "\n" + hash,
		`m:4: the path "empty" is listed twice`: file + hash + "  ./empty",
		`with no "res://"`:                      file + hash + "  res://a",
		`m:4: the path "a/../b"`:                file + hash + "  a/../b",
		"201 bytes long":                        file + hash + "  " + strings.Repeat("a", 201),
		"not UTF-8":                             "caf\xe9",
		"m:16386: more than 16384":              string(crowd.Encode()),
		"over the limit":                        strings.Repeat("\n", MaxFileBytes+1),
	} {
		if _, err := Parse("m", []byte(bad)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
	if crowd.Validate() == nil || (Manifest{"/a": {}}).Validate() == nil {
		t.Error("a bad manifest is valid")
	}
}

func TestOnlyRegularFilesUnderTheRootAreHashed(t *testing.T) {
	outer := t.TempDir()
	inner := filepath.Join(outer, "root")
	large := bytes.Repeat([]byte{7}, 2*hashStepBytes+1)
	err := errors.Join(os.MkdirAll(filepath.Join(inner, "folder"), 0o700), os.WriteFile(filepath.Join(outer, "outside"), nil, 0o600),
		os.WriteFile(filepath.Join(inner, "large"), large, 0o600), os.Symlink("../outside", filepath.Join(inner, "link")))
	root, openErr := os.OpenRoot(inner)
	if err := errors.Join(err, openErr); err != nil {
		t.Fatal(err)
	}
	defer root.Close()
	files := Files{root.FS()}
	for _, path := range []string{"link", "../outside", "folder", "absent"} {
		if _, err := files.Hash(t.Context(), path); err == nil {
			t.Errorf("%s was hashed", path)
		}
	}
	if hash, err := files.Hash(t.Context(), "large"); err != nil || hash != sha256.Sum256(large) {
		t.Errorf("%x, %v", hash, err)
	}
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := files.Hash(ctx, "large"); !errors.Is(err, context.Canceled) {
		t.Errorf("after the end: %v", err)
	}
}
