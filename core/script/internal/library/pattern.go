package library

import (
	"strings"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// matchesWildcard is String.match: * stands for any text, and ? for one character that is not a dot.
func matchesWildcard(m *machine, s, pattern string) bool {
	if s == "" || pattern == "" {
		return false
	}
	text := []rune(s)
	// reached says of each start of the text whether the pattern so far matches it.
	reached := make([]bool, len(text)+1)
	reached[0] = true
	for _, wanted := range pattern {
		m.Spend(int64(len(reached)))
		if wanted == '*' {
			for i := range text {
				reached[i+1] = reached[i+1] || reached[i]
			}
			continue
		}
		for i := len(text) - 1; i >= 0; i-- {
			reached[i+1] = reached[i] && (text[i] == wanted || wanted == '?' && text[i] != '.')
		}
		reached[0] = false
	}
	return reached[len(text)]
}

// similarity is the share of pairs of neighbouring characters that two strings have in common.
func similarity(m *machine, a, b string) float32 {
	x, y := []rune(a), []rune(b)
	switch {
	case a == b:
		return 1
	case len(x) < 2 || len(y) < 2:
		return 0
	}
	m.Spend(16 * int64(len(x)+len(y)))
	pairs := map[[2]rune]bool{}
	for i := range len(y) - 1 {
		pairs[[2]rune(y[i:])] = true
	}
	shared := 0
	for i := range len(x) - 1 {
		if pairs[[2]rune(x[i:])] {
			shared++
		}
	}
	return float32(2*shared) / float32(len(x)+len(y)-2)
}

func isValidHexNumber(s string, withPrefix bool) bool {
	if s != "" && (s[0] == '+' || s[0] == '-') {
		s = s[1:]
	}
	hasPrefix := false
	if withPrefix {
		s, hasPrefix = strings.CutPrefix(s, "0x")
	}
	return hasPrefix == withPrefix && s != "" && strings.TrimLeft(s, "0123456789abcdefABCDEF") == ""
}

func definePatterns() {
	method("match", byCharacter(failing2(matchesWildcard)))
	method("matchn", byCharacter(failing2(func(m *machine, s, pattern string) bool {
		return matchesWildcard(m, strings.ToUpper(s), strings.ToUpper(pattern))
	})))
	method("similarity", byCharacter(failing2(similarity)))
	method("is_valid_hex_number", of2(isValidHexNumber), vm.BoolOf(false))
}
