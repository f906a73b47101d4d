package determinism

import (
	"bytes"
	"context"
	"errors"
	"regexp"
	"strconv"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

var (
	// instruction matches a line of a listing, such as "\t0x0004 00004 (/a/b.go:7)\tFMADDS\tF0, F2, F1, F0".
	// For inlined code the position is that of the callee's line.
	instruction = regexp.MustCompile(`^\t0x[0-9a-f]+ \d+ \((.+):(\d+)\)\t(\w+)`)
	// fusedMnemonic matches the scalar and vector forms of arm64 and amd64.
	fusedMnemonic = regexp.MustCompile(`^V?FN?M(ADD|SUB)|^VFML[AS]`)
)

const fusedMessage = "fused multiply-add: round the product, as in float32(a*b) + c, even if it comes from an earlier line or an inlined call"

// findFused reads the listings of the compiler and the assembler. Unlike a linked program, they have
// every function, whether or not anything calls it, and each instance of a generic one.
func findFused(ctx context.Context, build gosource.Build, root string, packages []*gosource.Package) ([]Offence, error) {
	args := []string{"-gcflags=-S", "-asmflags=-S"}
	for _, p := range packages {
		args = append(args, p.Types.Path())
	}
	_, listing, err := build.Go(ctx, root, "build", args...)
	if err != nil {
		return nil, err
	}
	var offences []Offence
	understood := false
	for line := range bytes.Lines(listing) {
		// Matching every line of a listing would take seconds.
		if understood && !bytes.Contains(line, []byte("FM")) && !bytes.Contains(line, []byte("FNM")) {
			continue
		}
		parts := instruction.FindSubmatch(line)
		understood = understood || parts != nil
		if parts == nil || !fusedMnemonic.Match(parts[3]) {
			continue
		}
		number, err := strconv.Atoi(string(parts[2]))
		if err != nil {
			return nil, err
		}
		offences = append(offences, Offence{string(parts[1]), number, fusedMessage})
	}
	if !understood {
		return nil, errors.New("go build -gcflags=-S listed no instruction in the form that the lint knows")
	}
	return offences, nil
}
