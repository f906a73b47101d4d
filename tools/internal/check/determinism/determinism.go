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

// Check returns the offences in some packages of the module at root, and in all that they import from any module that
// has not been vetted. They are in the order of their files and lines. env is added to that of the go command.
func Check(ctx context.Context, root string, env []string, patterns ...string) ([]Offence, error) {
	root, err := filepath.Abs(root)
	if err != nil {
		return nil, err
	}
	var offences []Offence
	exclusions := map[string]int{}
	for _, build := range builds {
		build = build.Under(env)
		// The compiler's listing must name each file by its real path.
		build.Flags = append(slices.Clip(build.Flags), "-trimpath=false")
		packages, err := build.LoadAcross(ctx, root, isUnvetted, patterns...)
		if err != nil {
			return nil, err
		}
		fused, err := findFused(ctx, build, root, packages)
		if err != nil {
			return nil, err
		}
		offences = append(offences, fused...)
		for _, p := range packages {
			offences = append(offences, findForbidden(p)...)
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
