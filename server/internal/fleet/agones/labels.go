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

// Labels returns the labels by which an allocation chooses a server. They are made from its settings, so that no
// Kubernetes manifest has to repeat those.
func Labels(search lobby.Search, locked bool) map[string]string {
	engine := fmt.Sprintf("%d.%d", search.Version.Protocol, search.Version.Simulation)
	if search.Version.GameHash != "" {
		engine += "." + search.Version.GameHash
	}
	return map[string]string{
		regionKey: labelValue(search.Region), modeKey: labelValue(search.Mode), "salient-game": labelValue(search.Version.Game),
		"salient-engine": engine, "salient-locked": strconv.FormatBool(locked),
	}
}

// selector returns the labels of the servers that suit a search.
func selector(search lobby.Search) map[string]string {
	match := map[string]string{}
	for key, value := range Labels(search, false) {
		if value != "" || key != regionKey && key != modeKey { // an empty region or mode matches any server
			match[sdkPrefix+key] = value
		}
	}
	return match
}

var plainValue = regexp.MustCompile(`^([A-Za-z0-9]([-A-Za-z0-9_.]{0,30}[A-Za-z0-9])?)?$`)

// labelValue returns a text as it is if Kubernetes allows it in a label, or else its hash. A hash is longer than
// any plain value, so the two never collide.
func labelValue(text string) string {
	if plainValue.MatchString(text) {
		return text
	}
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:20])
}
