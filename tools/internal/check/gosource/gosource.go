// Package gosource runs the go command on a module, and type-checks its packages from source. It
// knows nothing of what they are for.
package gosource

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"go/ast"
	"go/importer"
	"go/parser"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Build is one way to compile a module. It never uses cgo.
type Build struct {
	// Env holds settings such as GOARCH=arm64, and Flags those such as -tags=purego.
	Env, Flags []string
}

// Under returns the build with more variables, over which its own prevail.
func (b Build) Under(env []string) Build { return Build{slices.Concat(env, b.Env), b.Flags} }

// Go runs a subcommand of go in a folder, and returns what it printed.
func (b Build) Go(ctx context.Context, folder, subcommand string, args ...string) (stdout, stderr []byte, err error) {
	cmd := exec.CommandContext(ctx, "go", append(append([]string{subcommand}, b.Flags...), args...)...)
	var out, errs bytes.Buffer
	cmd.Dir = folder
	cmd.Stdout = &out
	cmd.Stderr = &errs
	cmd.Env = append(append(cmd.Environ(), "CGO_ENABLED=0"), b.Env...)
	if err := cmd.Run(); err != nil {
		return nil, nil, fmt.Errorf("go %s: %w: %s", subcommand, err, strings.TrimSpace(errs.String()))
	}
	return out.Bytes(), errs.Bytes(), nil
}

// A Package has been type-checked, without its tests.
type Package struct {
	// Folder is its import path within its module.
	Folder string
	Fset   *token.FileSet
	Files  []*ast.File
	// Excluded are the paths of the Go files that this build leaves out.
	Excluded []string
	Types    *types.Package
	Info     *types.Info
}

// listed is what go list says of a package.
type listed struct {
	ImportPath, Dir, Export string
	GoFiles, IgnoredGoFiles []string
	Module                  *struct {
		Path string
		Main bool
	}
}

// Load type-checks the packages that match the patterns, and those of the module that they depend on.
func (b Build) Load(ctx context.Context, root string, patterns ...string) ([]*Package, error) {
	return b.load(ctx, root, patterns, func(l *listed) bool { return l.Module.Main })
}

// LoadAcross is Load for the packages of every module that include accepts by its path. The standard library is in no
// module.
func (b Build) LoadAcross(ctx context.Context, root string, include func(module string) bool, patterns ...string) ([]*Package, error) {
	return b.load(ctx, root, patterns, func(l *listed) bool { return include(l.Module.Path) })
}

func (b Build) load(ctx context.Context, root string, patterns []string, include func(*listed) bool) ([]*Package, error) {
	output, _, err := b.Go(ctx, root, "list", append([]string{"-deps", "-export", "-json=ImportPath,Dir,Export,GoFiles,IgnoredGoFiles,Module"}, patterns...)...)
	if err != nil {
		return nil, err
	}
	fset, exports := token.NewFileSet(), map[string]string{}
	config := types.Config{Importer: importer.ForCompiler(fset, "gc", func(path string) (io.ReadCloser, error) { return os.Open(exports[path]) })}
	var packages []*Package
	// A package is listed after all that it imports.
	for list := json.NewDecoder(bytes.NewReader(output)); list.More(); {
		var l listed
		if err := list.Decode(&l); err != nil {
			return nil, fmt.Errorf("go list: %w", err)
		}
		exports[l.ImportPath] = l.Export
		if l.Module == nil || !include(&l) {
			continue
		}
		p, err := l.check(fset, &config)
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	if len(packages) == 0 {
		return nil, fmt.Errorf("no package of the module in %s matches %s", root, strings.Join(patterns, " "))
	}
	return packages, nil
}

func (l *listed) check(fset *token.FileSet, config *types.Config) (*Package, error) {
	p := &Package{
		Folder: strings.TrimPrefix(l.ImportPath, l.Module.Path+"/"), Fset: fset,
		Info: &types.Info{Types: map[ast.Expr]types.TypeAndValue{}, Defs: map[*ast.Ident]types.Object{}, Uses: map[*ast.Ident]types.Object{}},
	}
	for _, name := range l.IgnoredGoFiles {
		if !strings.HasSuffix(name, "_test.go") {
			p.Excluded = append(p.Excluded, filepath.Join(l.Dir, name))
		}
	}
	for _, name := range l.GoFiles {
		file, err := parser.ParseFile(fset, filepath.Join(l.Dir, name), nil, parser.SkipObjectResolution|parser.ParseComments)
		if err != nil {
			return nil, err
		}
		p.Files = append(p.Files, file)
	}
	var err error
	p.Types, err = config.Check(l.ImportPath, fset, p.Files, p.Info)
	return p, err
}
