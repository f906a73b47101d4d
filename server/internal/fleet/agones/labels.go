package agones

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"regexp"
	"strconv"

	"github.com/salient-net/salient/core/lobby"
)

const (
	// sdkPrefix is what the sidecar puts before the key of each label that it is asked to set.
	sdkPrefix = "agones.dev/sdk-"
	// retireLabel, with the value true, drains a server. A Fleet sets it through allocationOverflow.
	retireLabel = "salient-retire"

	regionKey, modeKey = "salient-region", "salient-mode"
)

// Labels returns what a server says of itself, for an allocation to choose by. So no manifest repeats
// its settings, and none can differ from them.
func Labels(kind lobby.Search, locked bool) map[string]string {
	return map[string]string{
		regionKey: labelValue(kind.Region), modeKey: labelValue(kind.Mode), "salient-game": labelValue(kind.Version.Game),
		"salient-engine": fmt.Sprintf("%d.%d", kind.Version.Protocol, kind.Version.Simulation), "salient-locked": strconv.FormatBool(locked),
	}
}

// selector matches the servers that may take those who search for a kind.
func selector(kind lobby.Search) map[string]string {
	match := map[string]string{}
	for key, value := range Labels(kind, false) {
		if value != "" || key != regionKey && key != modeKey { // with none of these, any will do
			match[sdkPrefix+key] = value
		}
	}
	return match
}

var plainValue = regexp.MustCompile(`^([A-Za-z0-9]([-A-Za-z0-9_.]{0,30}[A-Za-z0-9])?)?$`)

// labelValue hashes a text that Kubernetes would refuse, into more characters than a plain one has.
func labelValue(text string) string {
	if plainValue.MatchString(text) {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:20])
}
