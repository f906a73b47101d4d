package cli

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path"
	"slices"

	"github.com/salient-net/salient/core/client"
	"github.com/salient-net/salient/core/manifest"
)

type manifestCommand struct {
	Source  string   `arg:"" help:"An exported Godot game's pack, or the folder of a game's resources as clients have them. In a folder, names that start with a dot are left out."`
	Output  string   `short:"o" required:"" placeholder:"FILE" help:"The manifest to write."`
	Exclude []string `placeholder:"PATTERN" sep:"none" help:"Leave out files and folders whose name or path matches, such as '*.import'. May be repeated."`
}

// Validate is called by the command-line parser.
func (m *manifestCommand) Validate() error {
	for _, pattern := range m.Exclude {
		if _, err := path.Match(pattern, ""); err != nil {
			return fmt.Errorf("--exclude %q: %w", pattern, err)
		}
	}
	return nil
}

func (m *manifestCommand) excludes(name string) bool {
	return slices.ContainsFunc(m.Exclude, func(pattern string) bool {
		whole, _ := path.Match(path.Clean(pattern), name)
		last, _ := path.Match(path.Clean(pattern), path.Base(name))
		return whole || last
	})
}

func (m *manifestCommand) scanFolder(earlier fs.FileInfo) (manifest.Manifest, error) {
	root, err := os.OpenRoot(m.Source)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	list, err := manifest.Files{FS: root.FS()}.Scan(context.Background(), func(name string) bool {
		info, err := root.Stat(name)
		return m.excludes(name) || err == nil && os.SameFile(info, earlier)
	})
	return list, withExcludeHint(err)
}

func withExcludeHint(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w (--exclude leaves files out)", err)
}

func (m *manifestCommand) Run(c console) error {
	source, err := os.Stat(m.Source)
	if err != nil {
		return err
	}
	earlier, err := m.earlierOutput()
	if err != nil {
		return err
	}
	var list manifest.Manifest
	if source.Mode().IsRegular() {
		list, err = m.scanPack(source.Size())
	} else {
		list, err = m.scanFolder(earlier)
	}
	switch {
	case err != nil:
		return fmt.Errorf("%s: %w", m.Source, err)
	case len(list) == 0:
		return fmt.Errorf("%s has no files to list", m.Source)
	}
	if err := os.WriteFile(m.Output, list.Encode(), 0o644); err != nil {
		return err
	}
	fmt.Fprintf(c.stdout, "%s: %d files\n", m.Output, len(list))
	return nil
}

// earlierOutput returns the existing manifest at the output path, or nil, so that the scan can leave it out. It
// refuses to overwrite any other kind of file, such as a resource.
func (m *manifestCommand) earlierOutput() (fs.FileInfo, error) {
	info, err := os.Stat(m.Output)
	if err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return info, nil //nolint:nilerr // the write reports a bad path
	}
	var file []byte
	if info.Size() <= manifest.MaxFileBytes {
		if file, err = os.ReadFile(m.Output); err != nil {
			return nil, err
		}
	}
	if _, err := manifest.Parse(m.Output, file); err != nil {
		return nil, fmt.Errorf("%s exists and is not a manifest: remove it, or choose another name", m.Output)
	}
	return info, nil
}

// openResources returns nil resources for no folder.
func openResources(folder string) (_ client.Resources, done func(), _ error) {
	if folder == "" {
		return nil, func() {}, nil
	}
	root, err := os.OpenRoot(folder)
	if err != nil {
		return nil, nil, fmt.Errorf("--resources: %w", err)
	}
	return manifest.Files{FS: root.FS()}, func() { root.Close() }, nil
}
