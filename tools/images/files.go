package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// packFiles returns a folder as a layer, in the order of its names. Root owns all but the volumes, which are the user's.
func packFiles(folder string, config v1.Config) ([]byte, error) {
	var user, group int
	if _, err := fmt.Sscanf(config.User, "%d:%d", &user, &group); err != nil {
		return nil, fmt.Errorf("the USER is %q, and must be two numbers, as 10001:10001", config.User)
	}
	var layer bytes.Buffer
	out := tar.NewWriter(&layer)
	files := os.DirFS(folder)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return err
		}
		header, content, err := readFile(files, path, entry)
		if err != nil {
			return err
		}
		if _, isVolume := config.Volumes["/"+path]; isVolume {
			header.Uid, header.Gid = user, group
		}
		if err := out.WriteHeader(header); err != nil {
			return err
		}
		_, err = out.Write(content)
		return err
	})
	err = errors.Join(err, out.Close())
	return layer.Bytes(), err
}

func readFile(files fs.FS, path string, entry fs.DirEntry) (header *tar.Header, content []byte, err error) {
	info, err := entry.Info()
	if err != nil {
		return nil, nil, err
	}
	header = &tar.Header{Name: path, Mode: int64(info.Mode().Perm()), ModTime: epoch}
	if info.Mode()&fs.ModeSticky != 0 {
		header.Mode |= 0o1000
	}
	if entry.IsDir() {
		header.Typeflag = tar.TypeDir
		header.Name += "/"
		return header, nil, nil
	}
	content, err = fs.ReadFile(files, path)
	header.Size = int64(len(content))
	return header, content, err
}
