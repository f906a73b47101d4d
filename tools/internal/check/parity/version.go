package parity

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

var versionLine = regexp.MustCompile(`(?m)^(const Version = )(\d+)\b`)

// readVersion reads the source, because this program may have been built before the last pinning.
func (c Checkout) readVersion() (int, error) {
	source, err := os.ReadFile(c.VersionFile)
	if err != nil {
		return 0, err
	}
	parts := versionLine.FindSubmatch(source)
	if parts == nil {
		return 0, fmt.Errorf(`%s has no line "const Version = N"`, c.VersionFile)
	}
	return strconv.Atoi(string(parts[2]))
}

func (c Checkout) writeVersion(version int) error {
	source, err := os.ReadFile(c.VersionFile)
	if err != nil {
		return err
	}
	return os.WriteFile(c.VersionFile, versionLine.ReplaceAll(source, fmt.Appendf(nil, "${1}%d", version)), 0o644)
}
