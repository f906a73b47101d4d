package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
)

// A level is an OBJ file and its scale to metres. The battlefield level has neither, as it is generated.
type level struct{ name, file, scale string }

var (
	battlefield = level{name: "battlefield"}
	levelFlag   = regexp.MustCompile(`^(\w{1,32})=(.+):([^:]+)$`)
)

// UnmarshalText is called by the command-line parser.
func (l *level) UnmarshalText(text []byte) error {
	found := levelFlag.FindStringSubmatch(string(text))
	if found == nil {
		return fmt.Errorf("%q is not NAME=FILE.obj:SCALE, with a name of up to 32 letters, digits and underscores", text)
	}
	if scale, err := strconv.ParseFloat(found[3], 64); err != nil || !(scale > 0) || math.IsInf(scale, 0) {
		return fmt.Errorf("the scale of %s is %q, and must be a number above 0", found[1], found[3])
	}
	file, err := filepath.Abs(found[2])
	if err == nil {
		_, err = os.Stat(file)
	}
	*l = level{found[1], file, found[3]}
	return err
}
