package parity

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

const (
	traceSuffix = ".trace"
	pinSuffix   = ".pin"
)

// A Checkout is where the tool finds the source, and keeps what is committed.
type Checkout struct {
	Root string
	// Traces is the folder of the committed traces and their pins.
	Traces string
	// VersionFile declares sim.Version.
	VersionFile string
}

// FindCheckout returns the checkout that the working folder lies in.
func FindCheckout() (Checkout, error) {
	root, err := os.Getwd()
	if err != nil {
		return Checkout{}, err
	}
	for {
		c := Checkout{root, filepath.Join(root, "tools", "parity"), filepath.Join(root, "core", "sim", "version.go")}
		if _, err := os.Stat(c.VersionFile); err == nil {
			return c, nil
		}
		root = filepath.Dir(root)
		if root == c.Root {
			return Checkout{}, errors.New("this command builds the simulation from its source: run it inside a checkout of Salient")
		}
	}
}

// tracePaths returns the committed traces, in alphabetical order.
func (c Checkout) tracePaths() ([]string, error) {
	entries, err := os.ReadDir(c.Traces)
	var paths []string
	for _, entry := range entries {
		if strings.HasSuffix(entry.Name(), traceSuffix) {
			paths = append(paths, filepath.Join(c.Traces, entry.Name()))
		}
	}
	if len(paths) == 0 {
		return nil, errors.Join(err, fmt.Errorf("there is no trace in %s: run %s", c.Traces, recordAdvice))
	}
	return paths, err
}

func (c Checkout) script(name string) string { return filepath.Join(c.Root, "tools", "scripts", name) }
