package admincmd

import (
	"strings"
	"unicode"
)

// A word is a part of a line.
type word struct {
	// raw is as it was typed, and text has no quotes around it.
	raw, text string
	// unclosed is set if it starts with a quote, and has none that ends it. Its text is then raw.
	unclosed bool
}

// splitWords also splits --flag=value after the equals sign, so that the value may have quotes.
func splitWords(line string) (words []word) {
	for {
		line = strings.TrimLeftFunc(line, unicode.IsSpace)
		if line == "" {
			return words
		}
		w := firstWord(line)
		line = line[len(w.raw):]
		words = append(words, w)
		if isFlagWithEquals(w.raw) && endsWord(line) {
			words = append(words, word{})
		}
	}
}

func isFlagWithEquals(text string) bool {
	return strings.HasPrefix(text, "--") && strings.HasSuffix(text, "=")
}

func endsWord(rest string) bool { return rest == "" || strings.IndexFunc(rest, unicode.IsSpace) == 0 }

func firstWord(line string) word {
	if quoted, ok := quotedWord(line); ok {
		return quoted
	}
	raw := line
	if end := strings.IndexFunc(line, unicode.IsSpace); end >= 0 {
		raw = line[:end]
	}
	if end := strings.IndexByte(raw, '='); end >= 0 && strings.HasPrefix(raw, "--") {
		raw = raw[:end+1]
	}
	return word{raw: raw, text: raw, unclosed: raw[0] == '"'}
}

// quotedWord keeps a backslash before anything but a quote or a backslash, as in a path on Windows.
func quotedWord(line string) (word, bool) {
	if line[0] != '"' {
		return word{}, false
	}
	var text strings.Builder
	for i := 1; i < len(line); i++ {
		if line[i] == '"' {
			return word{raw: line[:i+1], text: text.String()}, endsWord(line[i+1:])
		}
		if strings.HasPrefix(line[i:], `\"`) || strings.HasPrefix(line[i:], `\\`) {
			i++
		}
		text.WriteByte(line[i])
	}
	return word{}, false
}

// joinWords makes free text of words. Quotes around all of it are dropped, and any others are kept.
func joinWords(words []word) string {
	if len(words) == 1 {
		return words[0].text
	}
	raws := make([]string, len(words))
	for i, w := range words {
		raws[i] = w.raw
	}
	return strings.Join(raws, " ")
}
