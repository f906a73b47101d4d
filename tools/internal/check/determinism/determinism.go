// Package determinism is the lint that keeps the simulation's bits the same everywhere. It reads
// the compiler's output for fused multiply-adds, and the source for whatever else depends on the
// machine, the clock or the scheduler. It runs none of the code.
package determinism

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

// simulation is what the lint covers, with every package of the module that these depend on. The
// built-in maps are in it because each side may build them for itself.
var simulation = []string{"./core/sim", "./core/maps"}

// builds are the targets for which the compiler fuses multiply-adds. Together they cover both versions of each kernel.
var builds = []gosource.Build{
	{Env: []string{"GOOS=linux", "GOARCH=arm64"}},
	{Env: []string{"GOOS=linux", "GOARCH=amd64", "GOAMD64=v3"}},
	{Env: []string{"GOOS=linux", "GOARCH=amd64", "GOAMD64=v3"}, Flags: []string{"-tags=purego"}},
}

// An Offence is a line that can give different results on different machines.
type Offence struct {
	// File is relative to the module's root, if it lies within it.
	File    string
	Line    int
	Message string
}

func (o Offence) String() string { return fmt.Sprintf("%s:%d: %s", o.File, o.Line, o.Message) }

// Check returns the offences in the module at root, in the order of their files and lines.
func Check(ctx context.Context, root string) ([]Offence, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	var offences []Offence
	exclusions := map[string]int{}
	for _, build := range builds {
		packages, err := build.Load(ctx, root, simulation...)
		if err != nil {
			return nil, err
		}
		fused, err := findFused(ctx, build, root, packages)
		if err != nil {
			return nil, err
		}
		offences = append(offences, fused...)
		for _, p := range packages {
			offences = append(offences, findForbidden(p, packages)...)
			for _, file := range p.Excluded {
				exclusions[file]++
				if exclusions[file] == len(builds) {
					offences = append(offences, Offence{file, 1, "uses cgo or is built only for some other platform, so it cannot be checked"})
				}
			}
		}
	}
	for i := range offences {
		offences[i].File = filepath.ToSlash(strings.TrimPrefix(filepath.Clean(offences[i].File), root+string(filepath.Separator)))
	}
	slices.SortFunc(offences, func(a, b Offence) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(offences), nil
}
