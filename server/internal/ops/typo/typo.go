// Package typo finds names that were meant to be those of settings. It reads no environment and no file itself.
package typo

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const product = "SALIENT"

var passwordSynonyms = []string{"PW", "PWD", "PASS", "PASSPHRASE", "PASSCODE"}

// serviceLink matches the variables that Kubernetes makes for each Service, whatever its name.
var serviceLink = regexp.MustCompile(`_SERVICE_(HOST|PORT(_\w+)?)$|_PORT(_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)?$`)

// CheckEnviron returns an error if a variable is a near miss of one of a program's own, as the program would
// otherwise run without the password or the limit that was meant. It returns the other unknown names that
// start with prefix, sorted, for a warning. Empty variables are passed over, and so are those in others,
// which belong to another program. No value is ever shown.
func CheckEnviron(environ []string, prefix string, own, others []string) (unknown []string, err error) {
	for _, entry := range slices.Sorted(slices.Values(environ)) {
		name, value, _ := strings.Cut(entry, "=")
		if value == "" || slices.Contains(own, name) || slices.Contains(others, name) {
			continue
		}
		meant := nearest(name, own)
		if meant != "" && !serviceLink.MatchString(name) {
			return nil, fmt.Errorf("the variable %.64q is not a setting; did you mean %s? Rename it, or unset it", name, meant)
		}
		if strings.HasPrefix(name, prefix) {
			unknown = append(unknown, name)
		}
	}
	return unknown, nil
}

// nearest returns the variable that a name is a near miss of, or nothing.
func nearest(name string, variables []string) (meant string) {
	const maxNameBytes = 128
	given := words(name)
	for i, word := range given {
		if slices.Contains(passwordSynonyms, word) {
			given[i] = "PASSWORD"
		}
	}
	if len(name) > maxNameBytes || !namesProduct(strings.Join(given, "")) {
		return ""
	}
	least := maxNameBytes
	for _, variable := range variables {
		wanted := words(variable)
		edits := Distance(strings.Join(given, ""), strings.Join(wanted, ""))
		if edits < least && (edits <= allowedEdits(wanted) || reworded(given, wanted)) {
			meant, least = variable, edits
		}
	}
	return meant
}

// namesProduct allows one slip in the product's name, since two would make CLIENT_PASSWORD ours.
func namesProduct(name string) bool {
	for length := len(product) - 1; length <= min(len(product)+1, len(name)); length++ {
		if Distance(name[:length], product) <= 1 {
			return true
		}
	}
	return false
}

// words splits a name at whatever is no letter or digit, and ignores its case.
func words(name string) []string {
	return strings.FieldsFunc(strings.ToUpper(name), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// allowedEdits is lower for a short name, as SALIENT_HOME is no slip for SALIENT_NAME.
func allowedEdits(wanted []string) int {
	if len(strings.Join(wanted, ""))-len(product) <= 5 {
		return 1
	}
	return 2
}

// reworded reports whether a name has the words of a variable in another order, cut short, or with one of
// those added or left out that people guess at.
func reworded(given, wanted []string) bool {
	if len(given) < 2 || given[0] != product {
		return false
	}
	given, wanted = given[1:], wanted[1:]
	short := strings.Join(given, "")
	whole := strings.Join(wanted, "")
	isNear := func(guess string) bool { return Distance(short, guess) <= 1 }
	switch {
	case len(short) >= 4 && 2*len(short) >= len(whole) && strings.HasPrefix(whole, short):
		return true
	case isNear(whole + "FILE"), isNear(whole + "PATH"), isNear(whole + "URL"), isNear("SERVER" + whole), isNear("GAME" + whole):
		return true
	case whole == "STATE" && (short == "STATEDIR" || short == "STATEFOLDER"):
		return true
	case whole == "MATCH"+short, whole == "LOBBY"+short:
		return true
	}
	return slices.Equal(slices.Sorted(slices.Values(given)), slices.Sorted(slices.Values(wanted)))
}

// Distance counts the edits that turn a into b: a byte added, dropped or changed, or two neighbours swapped.
func Distance(a, b string) int {
	edits := make([][]int, len(a)+1)
	for i := range edits {
		edits[i] = make([]int, len(b)+1)
		for j := range edits[i] {
			if i == 0 || j == 0 {
				edits[i][j] = i + j
				continue
			}
			change := 1
			if a[i-1] == b[j-1] {
				change = 0
			}
			edits[i][j] = min(edits[i-1][j]+1, edits[i][j-1]+1, edits[i-1][j-1]+change)
			if i > 1 && j > 1 && a[i-1] == b[j-2] && a[i-2] == b[j-1] {
				edits[i][j] = min(edits[i][j], edits[i-2][j-2]+1)
			}
		}
	}
	return edits[len(a)][len(b)]
}
