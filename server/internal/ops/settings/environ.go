package settings

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/hbollon/go-edlib"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/mode"
)

const (
	product        = "SALIENT"
	envPrefix      = product + "_"
	configVariable = envPrefix + "CONFIG"
)

var (
	passwordSynonyms = []string{"PW", "PWD", "PASS", "PASSPHRASE", "PASSCODE"}
	wordPattern      = regexp.MustCompile(`[\pL\p{Nd}]+`)
	// serviceLink matches the variables that Kubernetes makes for each Service, whatever its name.
	serviceLink = regexp.MustCompile(`_SERVICE_(HOST|PORT(_\w+)?)$|_PORT(_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)?$`)
)

// editDistance counts the characters added, dropped or changed, and the neighbours swapped, that turn a into b.
func editDistance(a, b string) int { return edlib.OSADamerauLevenshteinDistance(a, b) }

func variableName(f textfile.Field) string {
	return envPrefix + strings.ToUpper(strings.ReplaceAll(f.Key, ".", "_"))
}

// getenv returns the last value of a variable that is not empty.
func getenv(environ []string, name string) (value string) {
	for _, entry := range environ {
		if text, ok := strings.CutPrefix(entry, name+"="); ok && text != "" {
			value = text
		}
	}
	return value
}

// Variables returns the names of all the variables that a server with the built-in modes reads.
func Variables() []string {
	var s Settings
	_ = s.SetModes(mode.Builtin()) // the built-in modes' settings are sound
	return s.variables()
}

func (s *Settings) variables() []string {
	names := []string{configVariable}
	for _, f := range s.fields() {
		for _, spelling := range spellings(f) {
			names = append(names, variableName(spelling))
		}
	}
	return names
}

// CheckEnviron returns an error if a variable is a near miss of one of a program's own, as the program would
// otherwise run without the password or the limit that was meant. It returns the other unknown names that
// start with prefix, sorted, for a warning. It skips empty variables, and others, which belong to another
// program. No value is ever shown.
func CheckEnviron(environ []string, prefix string, own, others []string) (unknown []string, err error) {
	for _, entry := range slices.Sorted(slices.Values(environ)) {
		name, value, _ := strings.Cut(entry, "=")
		if value == "" || slices.Contains(own, name) || slices.Contains(others, name) {
			continue
		}
		if meant := nearestVariable(name, own); meant != "" && !serviceLink.MatchString(name) {
			return nil, fmt.Errorf("the variable %.64q is not a setting; did you mean %s? Rename it, or unset it", name, meant)
		}
		if strings.HasPrefix(name, prefix) {
			unknown = append(unknown, name)
		}
	}
	return unknown, nil
}

// nearestVariable returns the variable that a name is a near miss of, or nothing. It ignores case and punctuation.
func nearestVariable(name string, variables []string) (meant string) {
	const maxNameBytes, shortName = 128, len(product) + 5
	words := wordPattern.FindAllString(strings.ToUpper(name), -1)
	for i, word := range words {
		if slices.Contains(passwordSynonyms, word) {
			words[i] = "PASSWORD"
		}
	}
	given := strings.Join(words, "")
	// The product's name may have one typo, since two would make CLIENT_PASSWORD ours.
	isProduct := func(extra int) bool { return editDistance(given[:min(len(product)+extra, len(given))], product) <= 1 }
	if len(name) > maxNameBytes || !slices.ContainsFunc([]int{-1, 0, 1}, isProduct) {
		return ""
	}
	least := maxNameBytes
	for _, variable := range variables {
		wanted := strings.ReplaceAll(variable, "_", "")
		edits := editDistance(given, wanted)
		// A short name may have only one typo, as SALIENT_HOME does not mean SALIENT_NAME.
		isTypo := edits <= 1 || edits == 2 && len(wanted) > shortName
		if edits < least && (isTypo || words[0] == product && isReworded(words[1:], strings.Split(variable, "_")[1:])) {
			meant, least = variable, edits
		}
	}
	return meant
}

// isReworded reports whether a name has the words of a variable cut short, with a likely word added or
// left out, or in another order.
func isReworded(givenWords, wantedWords []string) bool {
	given := strings.Join(givenWords, "")
	wanted := strings.Join(wantedWords, "")
	guesses := []string{wanted + "FILE", wanted + "PATH", wanted + "URL", "SERVER" + wanted, "GAME" + wanted}
	return len(given) >= 4 && 2*len(given) >= len(wanted) && strings.HasPrefix(wanted, given) ||
		slices.ContainsFunc(guesses, func(guess string) bool { return editDistance(given, guess) <= 1 }) ||
		wanted == "STATE" && (given == "STATEDIR" || given == "STATEFOLDER") ||
		wanted == "MATCH"+given || wanted == "LOBBY"+given ||
		slices.Equal(slices.Sorted(slices.Values(givenWords)), slices.Sorted(slices.Values(wantedWords)))
}
