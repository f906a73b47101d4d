// Style is the lint for one statement to a line. It reads every Go and GDScript file below the folders that it is given.
package main

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

func main() {
	clean := true
	for _, folder := range os.Args[1:] {
		findings, err := checkFolder(folder)
		if err != nil {
			findings = append(findings, err.Error())
		}
		for _, finding := range findings {
			fmt.Fprintln(os.Stderr, finding)
			clean = false
		}
	}
	if !clean {
		os.Exit(1)
	}
}

func checkFolder(folder string) (findings []string, err error) {
	positions := token.NewFileSet()
	err = filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && entry.Name() == "testdata":
			return fs.SkipDir
		case strings.HasSuffix(path, ".gd"):
			source, err := os.ReadFile(path)
			findings = append(findings, checkGDScript(path, string(source))...)
			return err
		case !strings.HasSuffix(path, ".go"):
			return nil
		}
		file, err := parser.ParseFile(positions, path, nil, parser.ParseComments|parser.SkipObjectResolution)
		if err == nil && !ast.IsGenerated(file) {
			findings = append(findings, checkFile(positions, file)...)
		}
		return err
	})
	return findings, err
}
