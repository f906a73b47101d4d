package admincmd

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// MaxLineBytes is the longest line that ParseLine reads.
const MaxLineBytes = 4096

// A Line is a request as it is typed on a console, over RCON or in chat.
type Line struct {
	Request
	// JSON is set by --json, which asks for the result as JSON.
	JSON bool
}

// ParseLine reads one command. Spaces separate its words, and a word in double quotes is always a value, in which \"
// is a quote and \\ a backslash. Nothing else has a meaning: a line never holds a second command.
func ParseLine(text string) (Line, error) {
	if len(text) > MaxLineBytes {
		return Line{}, fmt.Errorf("the line is over the limit of %d bytes", MaxLineBytes)
	}
	if !utf8.ValidString(text) {
		return Line{}, errors.New("the line is not UTF-8")
	}
	words := splitWords(text)
	if len(words) == 0 {
		return Line{}, errors.New("there is no command: try help")
	}
	command := Find(strings.ToLower(words[0].text))
	if command == nil {
		return Line{}, fmt.Errorf("there is no command %.32q: try help", words[0].text)
	}
	line := Line{Request: command.newRequest()}
	positional, err := line.takeFlags(words[1:])
	if err == nil {
		err = line.takePositional(positional)
	}
	if err == nil {
		err = line.checkRequired()
	}
	return line, err
}

// takeFlags sets the flags, and returns the other words.
func (l *Line) takeFlags(words []word) (others []word, err error) {
	for len(words) > 0 && err == nil {
		w := words[0]
		words = words[1:]
		switch {
		case w.raw == "--":
			return append(others, words...), nil
		case w.raw == "--json":
			l.JSON = true
		case strings.HasPrefix(w.raw, "--"):
			words, err = l.takeFlag(w.raw, words)
		case l.isMistypedFlag(w.raw):
			err = fmt.Errorf("%.32q needs two hyphens to be a flag, or quotes to be text", w.raw)
		default:
			others = append(others, w)
		}
	}
	return others, err
}

func (l *Line) flag(name string) (Argument, bool) {
	i := slices.IndexFunc(l.Command.Arguments, func(a Argument) bool { return !a.Positional && name != "" && a.word == name })
	if i < 0 {
		return Argument{}, false
	}
	return l.Command.Arguments[i], true
}

// isMistypedFlag finds "-for", and the long dash that a phone makes of two hyphens. As a part of a reason, either would
// make a ban permanent.
func (l *Line) isMistypedFlag(text string) bool {
	trimmed := strings.TrimLeftFunc(text, func(r rune) bool { return unicode.Is(unicode.Dash, r) })
	name, _, _ := strings.Cut(trimmed, "=")
	_, known := l.flag(name)
	return known && trimmed != text
}

// takeFlag sets one flag, which may take the first of the words after it. It returns those that are left.
func (l *Line) takeFlag(given string, words []word) (left []word, err error) {
	flag, hasValue := strings.CutSuffix(given, "=")
	a, known := l.flag(flag[len("--"):])
	switch {
	case !known:
		return nil, fmt.Errorf("there is no flag %.32q in: %s", flag, l.Command.Usage())
	case a.Type == "boolean" && !hasValue:
		return words, l.set(a, flag, "true")
	case len(words) == 0 || words[0].text == "" || strings.HasPrefix(words[0].raw, "--"):
		return nil, fmt.Errorf("%s needs a value", flag)
	}
	return words[1:], l.setWord(a, flag, words[0])
}

func (l *Line) setWord(a Argument, name string, w word) error {
	if w.unclosed {
		return fmt.Errorf(`the quotes of %s do not end before a space; write a quote inside quotes as \"`, name)
	}
	return l.set(a, name, w.text)
}

func (l *Line) takePositional(words []word) error {
	for _, a := range l.Command.Arguments {
		if !a.Positional || len(words) == 0 {
			continue
		}
		if a.takesRest {
			return l.set(a, a.Usage(), joinWords(words))
		}
		if err := l.setWord(a, a.Usage(), words[0]); err != nil {
			return err
		}
		words = words[1:]
	}
	if len(words) > 0 {
		return fmt.Errorf("%.32q is one word too many for: %s; put a name that has spaces in double quotes", words[0].text, l.Command.Usage())
	}
	return nil
}
