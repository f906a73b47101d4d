package parity

import (
	"fmt"
	"os"
	"regexp"
	"strconv"
)

var versionLine = regexp.MustCompile(`(?m)^(const Version = )(\d+)\b`)

// readVersion reads the source, because this program may have been built before the last pinning.
func (p Project) readVersion() (int, error) {
	source, err := os.ReadFile(p.VersionFile)
	if err != nil {
		return 0, err
	}
	parts := versionLine.FindSubmatch(source)
	if parts == nil {
		return 0, fmt.Errorf(`%s has no line "const Version = N"`, p.VersionFile)
	}
	return strconv.Atoi(string(parts[2]))
}

func (p Project) writeVersion(version int) error {
	source, err := os.ReadFile(p.VersionFile)
	if err != nil {
		return err
	}
	return os.WriteFile(p.VersionFile, versionLine.ReplaceAll(source, fmt.Appendf(nil, "${1}%d", version)), 0o644)
}
