package studio

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"
)

// These are in Salient's source. A new module starts with each file of the template, and with some of the examples.
const (
	templateFolder = "tools/internal/studio/template"
	templateSuffix = ".tmpl"
	examplesFolder = "core/game/examples"
)

var goLine = regexp.MustCompile(`(?m)^go (\S+)`)

// Options say what a new module has.
type Options struct {
	// Path is the module's path. It defaults to one that is made from the folder's name.
	Path   string
	Source Source
	// Examples names the example mechanics that it gets beside the dash.
	Examples []string
}

// New makes a game's module in a folder that is empty or does not exist. If that fails, it leaves nothing there.
func New(ctx context.Context, folder string, options Options, log io.Writer) (_ *Module, err error) {
	if err := options.Source.check(); err != nil {
		return nil, err
	}
	m, err := newModule(folder, log)
	if err != nil {
		return nil, err
	}
	undo, err := claim(m.Dir)
	if err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			undo()
		}
	}()
	names := namesFor(filepath.Base(m.Dir))
	names.Module = cmp.Or(options.Path, names.Module)
	names.Examples = slices.Compact(slices.Sorted(slices.Values(append([]string{"dash"}, options.Examples...))))
	if _, err := m.goTool(ctx, []string{"GOWORK=off"}, "mod", "init", "--", names.Module); err != nil {
		return nil, err
	}
	if err := m.setSource(ctx, options.Source); err != nil {
		return nil, err
	}
	if err := m.prepare(ctx); err != nil {
		return nil, err
	}
	if err := cmp.Or(m.writeExamples(names.Examples), m.writeTemplate(names), m.finishGoMod(ctx)); err != nil {
		return nil, err
	}
	return m, m.tidy(ctx)
}

// claim makes sure that a folder exists and holds nothing, apart from a new git repository. undo puts it back as it
// was.
func claim(folder string) (undo func(), err error) {
	list := func() ([]fs.DirEntry, error) {
		entries, err := os.ReadDir(folder)
		return slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == ".git" }), err
	}
	entries, err := list()
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return func() { os.RemoveAll(folder) }, os.MkdirAll(folder, 0o755)
	case err != nil:
		return nil, err
	case len(entries) > 0:
		return nil, fmt.Errorf("%s is not empty, as it has %s: choose a new folder", folder, entries[0].Name())
	}
	return func() {
		written, _ := list() // what cannot be listed cannot be removed
		for _, entry := range written {
			os.RemoveAll(filepath.Join(folder, entry.Name()))
		}
	}, nil
}

func (m *Module) writeTemplate(names names) error {
	files := os.DirFS(filepath.Join(m.Source, templateFolder))
	return fs.WalkDir(files, ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		parsed, err := template.ParseFS(files, name)
		if err != nil {
			return err
		}
		var text bytes.Buffer
		if err := parsed.Execute(&text, names); err != nil {
			return err
		}
		return m.write(strings.TrimSuffix(name, templateSuffix), text.Bytes())
	})
}

// writeExamples copies each example's code and test into a package of the module's own.
func (m *Module) writeExamples(examples []string) error {
	files := os.DirFS(filepath.Join(m.Source, examplesFolder))
	for _, example := range examples {
		for _, suffix := range []string{".go", "_test.go"} {
			name := path.Join(example, example+suffix)
			text, err := fs.ReadFile(files, name)
			if err != nil {
				return fmt.Errorf("the example %.64q: %w", example, err)
			}
			if err := m.write(path.Join(gameFolder, name), text); err != nil {
				return err
			}
		}
	}
	return nil
}

// finishGoMod makes the module ask for the oldest Go that Salient allows, and not for this machine's. It also lists
// the lobby as a tool, so that go.mod keeps what that needs.
func (m *Module) finishGoMod(ctx context.Context) error {
	text, err := os.ReadFile(filepath.Join(m.Source, "go.mod"))
	if found := goLine.FindSubmatch(text); found != nil {
		_, err = m.goTool(ctx, nil, "mod", "edit", "-go="+string(found[1]), "-tool="+salientPath+"/server/cmd/salient-lobby", "go.mod")
	}
	return err
}

func (m *Module) write(name string, text []byte) error {
	target := filepath.Join(m.Dir, name)
	if err := os.MkdirAll(filepath.Dir(target), 0o755); err != nil {
		return err
	}
	return os.WriteFile(target, text, 0o644)
}
