// Command images writes container images with no Docker engine. It is a step of "./build.sh package".
//
//	images DOCKERFILE STAGE FOLDER ARCH NAME:TAG OUT.tar
//
// The image has the settings of a stage of the Dockerfile, and the files of the folder in place of that stage's COPY.
// It is an archive for "docker load", and the same files always give the same bytes.
package main

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
)

// epoch is the time of the image and of each file in it, so that it does not depend on when it was made.
var epoch = time.Unix(0, 0).UTC()

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "images:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) != 6 {
		return errors.New("usage: images DOCKERFILE STAGE FOLDER ARCH NAME:TAG OUT.tar")
	}
	dockerfile, err := os.ReadFile(args[0])
	if err != nil {
		return err
	}
	config, err := readStage(string(dockerfile), args[1])
	if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	image, err := newImage(config, args[2], args[3])
	if err != nil {
		return err
	}
	tag, err := name.NewTag(args[4])
	if err != nil {
		return err
	}
	return tarball.WriteToFile(args[5], tag, image)
}

func newImage(config v1.Config, folder, arch string) (v1.Image, error) {
	files, err := packFiles(folder, config)
	if err != nil {
		return nil, err
	}
	layer, err := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files)), nil }, tarball.WithCompressedCaching)
	if err != nil {
		return nil, err
	}
	created := v1.Time{Time: epoch}
	base, err := mutate.ConfigFile(empty.Image, &v1.ConfigFile{
		OS: "linux", Architecture: arch, Created: created, Config: config, RootFS: v1.RootFS{Type: "layers"},
	})
	if err != nil {
		return nil, err
	}
	return mutate.Append(base, mutate.Addendum{Layer: layer, History: v1.History{Created: created, CreatedBy: "./build.sh package"}})
}
