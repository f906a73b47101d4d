package library

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/salient-net/salient/core/script/internal/vm"
)

// Scripts count characters, and strings are kept as UTF-8.

// offset returns the byte at which a character starts, or the length if there is no such character.
func offset(s string, index int) int {
	for at := range s {
		if index <= 0 {
			return at
		}
		index--
	}
	return len(s)
}

// characterAt takes no time to find a character of an ASCII string.
func characterAt(m *machine, text value, index int) rune {
	if s := text.Text(); len(s) == text.Length() {
		return rune(s[index])
	}
	m.Spend(int64(index))
	r, _ := utf8.DecodeRuneInString(text.Text()[offset(text.Text(), index):])
	return r
}

// skip returns the byte that lies a number of characters after another, or the size of the text. It takes no time
// for ASCII.
func skip(text *value, from, count int) int {
	rest := text.Text()[from:]
	if text.IsASCII() {
		return from + min(count, len(rest))
	}
	return from + offset(rest, count)
}

func substr(m *machine, text, fromArgument, countArgument *value) value {
	from, count := intArgument(*fromArgument), intArgument(*countArgument)
	end := len(readText(m, *text))
	if from < 0 || count < -1 {
		return m.NewPart(text, 0, 0)
	}
	start := skip(text, 0, from)
	if count >= 0 {
		end = skip(text, start, count)
	}
	return m.NewPart(text, start, end)
}

func left(s string, count int) string {
	if count < 0 {
		count += utf8.RuneCountInString(s)
	}
	return s[:offset(s, count)]
}

func right(s string, count int) string {
	if count < 0 {
		return s[offset(s, -count):]
	}
	return s[offset(s, utf8.RuneCountInString(s)-count):]
}

func find(s, what string, from int) int {
	if from < 0 {
		from += vm.CountCharacters(s) - vm.CountCharacters(what) + 1
	}
	start := offset(s, from)
	at := strings.Index(s[start:], what)
	if from < 0 || what == "" || at < 0 {
		return -1
	}
	return vm.CountCharacters(s[:start+at])
}

func rfind(s, what string, from int) int {
	last := utf8.RuneCountInString(s) - utf8.RuneCountInString(what)
	if from < 0 {
		from += last + 1
	}
	at := strings.LastIndex(s[:offset(s, from+utf8.RuneCountInString(what))], what)
	if from < 0 || from > last || what == "" || at < 0 {
		return -1
	}
	return utf8.RuneCountInString(s[:at])
}

func countOf(s, what string) int {
	if what == "" {
		return 0
	}
	return strings.Count(s, what)
}

func repeat(m *machine, s string, count int) string {
	if count < 0 {
		m.Fail("a string cannot be repeated %d times", count)
	}
	m.SpendOnBytes(m.CheckSize(int64(len(s)) * int64(count)))
	return strings.Repeat(s, count)
}

func replace(m *machine, s, what, with string) string {
	matches := int64(countOf(s, what))
	m.Spend(int64(len(s)/2) + 8*matches)
	if matches == 0 {
		return s
	}
	m.SpendOnBytes(m.CheckSize(int64(len(s)) + matches*int64(len(with)-len(what))))
	return strings.ReplaceAll(s, what, with)
}

func stripEdges(s string, left, right bool) string {
	isSpace := func(r rune) bool { return r <= ' ' }
	if left {
		s = strings.TrimLeftFunc(s, isSpace)
	}
	if right {
		s = strings.TrimRightFunc(s, isSpace)
	}
	return s
}

// trimming returns lstrip or rstrip, which compare each character with each of a set.
func trimming(trim func(s, set string) string) *builtin {
	return failing2(func(m *machine, s, set string) string {
		m.Spend(int64(len(s)) * int64(len(set)/16))
		return trim(s, set)
	})
}

func reverse(s string) string {
	runes := []rune(s)
	slices.Reverse(runes)
	return string(runes)
}

var packedStrings = vm.Named("PackedStringArray")

func split(m *machine, whole *value, separator string, allowEmpty bool, limit int) value {
	s := readText(m, *whole)
	// Most strings have few parts, and room for those is made at once.
	parts := m.NewList(packedStrings, min(strings.Count(s, separator)+1, 16))
	parts.Items = parts.Items[:0]
	m.Hold(parts.Value())
	for start, more := 0, true; more; {
		end := len(s)
		if separator == "" {
			end = skip(whole, start, 1)
			more = end < len(s)
		} else if at := strings.Index(s[start:], separator); at >= 0 {
			end = start + at
		} else {
			more = false
		}
		m.Spend(16)
		if end > start || allowEmpty {
			if limit > 0 && len(parts.Items) == limit {
				end, more = len(s), false
			}
			m.AppendAsIs(parts, m.NewPart(whole, start, end))
		}
		start = end + len(separator)
	}
	m.Release()
	return parts.Value()
}

// changingCase returns to_upper or to_lower, given the first of the ASCII letters that it changes.
func changingCase(change func(string) string, firstLetter byte) *builtin {
	return byCharacter(raw(func(m *machine, a []value) value {
		s := readText(m, a[0])
		if !a[0].IsASCII() {
			return m.NewText(vm.String, change(s))
		}
		text, bytes := m.NewASCII(len(s))
		for i := range bytes {
			letter := s[i]
			if letter-firstLetter < 26 {
				letter ^= 'a' - 'A'
			}
			bytes[i] = letter
		}
		return text
	}, stringType, stringType))
}

func getSlice(s, separator string, index int) string {
	if separator == "" || index < 0 {
		return ""
	}
	if !strings.Contains(s, separator) {
		return s
	}
	for part := range strings.SplitSeq(s, separator) {
		if index == 0 {
			return part
		}
		index--
	}
	return ""
}

// words puts a space between the words of a name, and in place of each of its separators, in lower case.
func words(s string) string {
	var out strings.Builder
	runes := []rune(s)
	for i, r := range runes {
		if i > 0 && startsWord(runes[i-1], r, i+1 < len(runes) && unicode.IsLower(runes[i+1])) {
			out.WriteByte(' ')
		}
		if unicode.IsSpace(r) || strings.ContainsRune("_-\u2010\u2011\u200b", r) {
			r = ' '
		}
		out.WriteRune(unicode.ToLower(r))
	}
	return out.String()
}

func startsWord(previous, r rune, lowerFollows bool) bool {
	switch {
	case unicode.IsUpper(r):
		return unicode.IsLower(previous) || lowerFollows && (unicode.IsUpper(previous) || isDigit(previous))
	case unicode.IsLower(r):
		return lowerFollows && isDigit(previous)
	}
	return isDigit(r) && (unicode.IsUpper(previous) || unicode.IsLower(previous))
}

func mapFirst(s string, f func(string) string) string { return f(s[:offset(s, 1)]) + s[offset(s, 1):] }

func capitalize(s, separator string) string {
	var out strings.Builder
	for word := range strings.FieldsSeq(stripEdges(words(s), true, true)) {
		if out.Len() > 0 {
			out.WriteString(separator)
		}
		out.WriteString(mapFirst(word, strings.ToUpper))
	}
	return out.String()
}

func isIdentifier(s string) bool {
	isPart := func(r rune) bool { return r == '_' || isDigit(r) || r < utf8.RuneSelf && unicode.IsLetter(r) }
	return s != "" && !isDigit(rune(s[0])) && strings.TrimLeftFunc(s, isPart) == ""
}

// byCharacter makes a builtin cost what going through its receiver's characters several times does.
func byCharacter(b *builtin) *builtin {
	run := b.Run
	b.Heap = true
	b.Run = func(m *machine, a []value) value {
		m.Spend(8 * int64(a[0].Length()))
		return run(m, a)
	}
	return b
}

func defineStrings() {
	defineNumberText()
	defineStringSearches()
	definePatterns()
	method("length", direct(func(_ *machine, s, _, _ *value) value { return vm.IntOf(int64(s.Length())) }, intType, stringType))
	method("is_empty", raw(func(_ *machine, a []value) value { return vm.BoolOf(!a[0].Truth()) }, boolType, stringType))
	method("unicode_at", raw(func(m *machine, a []value) value {
		if a[1].Int() < 0 {
			m.Fail("unicode_at() takes no negative index")
		}
		return vm.IntOf(int64(characterAt(m, a[0], m.Place(a[1].Int(), a[0].Length()))))
	}, intType, stringType, intType))
	method("hash", of1(func(s string) int64 {
		hash := uint32(5381)
		for _, r := range s {
			hash = hash*33 + uint32(r)
		}
		return int64(hash)
	}))

	method("substr", direct(substr, stringType, stringType, intType, intType), vm.IntOf(-1))
	method("left", of2(left))
	method("right", of2(right))
	method("insert", of3(func(s string, at int, what string) string {
		if at < 0 {
			return s
		}
		return s[:offset(s, at)] + what + s[offset(s, at):]
	}))
	method("erase", failing3(func(m *machine, s string, at, count int) string {
		if at < 0 || count < 0 {
			m.Fail("erase() takes no negative position or count")
		}
		return s[:offset(s, at)] + s[offset(s, min(at+count, math.MaxInt32)):]
	}), vm.IntOf(1))
	method("repeat", failing2(repeat))
	method("replace", failing3(replace))
	method("reverse", byCharacter(of1(reverse)))
	method("strip_edges", of3(stripEdges), vm.BoolOf(true), vm.BoolOf(true))
	method("lstrip", trimming(strings.TrimLeft))
	method("rstrip", trimming(strings.TrimRight))
	method("trim_prefix", of2(strings.TrimPrefix))
	method("trim_suffix", of2(strings.TrimSuffix))
	padding := func(m *machine, s string, size int, filler string) string {
		return repeat(m, filler, max(size-utf8.RuneCountInString(s), 0))
	}
	space := vm.TextOf(vm.String, " ")
	method("lpad", failing3(func(m *machine, s string, n int, with string) string { return padding(m, s, n, with) + s }), space)
	method("rpad", failing3(func(m *machine, s string, n int, with string) string { return s + padding(m, s, n, with) }), space)
	method("c_escape", byCharacter(of1(escapes.Replace)))

	method("to_upper", changingCase(strings.ToUpper, 'a'))
	method("to_lower", changingCase(strings.ToLower, 'A'))
	method("capitalize", byCharacter(of1(func(s string) string { return capitalize(s, " ") })))
	method("to_pascal_case", byCharacter(of1(func(s string) string { return capitalize(s, "") })))
	method("to_camel_case", byCharacter(of1(func(s string) string { return mapFirst(capitalize(s, ""), strings.ToLower) })))
	method("to_snake_case", byCharacter(of1(func(s string) string { return strings.ReplaceAll(words(s), " ", "_") })))
	method("to_kebab_case", byCharacter(of1(func(s string) string { return strings.ReplaceAll(words(s), " ", "-") })))

	packedBytes := vm.Named("PackedByteArray")
	method("split", fresh(raw(func(m *machine, a []value) value {
		return split(m, &a[0], a[1].Text(), a[2].Bool(), intArgument(a[3]))
	}, packedStrings, stringType, stringType, boolType, intType)), vm.TextOf(vm.String, ""), vm.BoolOf(true), vm.IntOf(0))
	method("join", raw(func(m *machine, a []value) value {
		if !a[1].Kind().IsList() || a[1].Kind() == vm.Packed && a[1].Type() != packedStrings {
			m.Fail("join() takes an Array or a PackedStringArray, but is given %s", a[1].Type())
		}
		return joinedText(m, a[1].Items(), a[0].Text())
	}, stringType, stringType, variantType))
	method("to_utf8_buffer", raw(func(m *machine, a []value) value {
		list := m.NewList(packedBytes, len(a[0].Text()))
		for i := range list.Items {
			list.Items[i] = vm.IntOf(int64(a[0].Text()[i]))
		}
		return list.Value()
	}, packedBytes, stringType))
}

func defineStringSearches() {
	lower := strings.ToLower
	method("begins_with", direct(func(m *machine, s, start, _ *value) value {
		return vm.BoolOf(strings.HasPrefix(s.Text(), readText(m, *start)))
	}, boolType, stringType, stringType))
	method("ends_with", direct(func(m *machine, s, end, _ *value) value {
		return vm.BoolOf(strings.HasSuffix(s.Text(), readText(m, *end)))
	}, boolType, stringType, stringType))
	method("contains", of2(func(s, what string) bool { return what != "" && strings.Contains(s, what) }))
	method("containsn", byCharacter(of2(func(s, what string) bool { return find(lower(s), lower(what), 0) >= 0 })))
	method("find", direct(func(m *machine, s, what, from *value) value {
		text, wanted := readText(m, *s), readText(m, *what)
		start := intArgument(*from)
		if start == 0 && s.IsASCII() && wanted != "" {
			return vm.IntOf(int64(strings.Index(text, wanted)))
		}
		return vm.IntOf(int64(find(text, wanted, start)))
	}, intType, stringType, stringType, intType), vm.IntOf(0))
	method("findn", byCharacter(of3(func(s, what string, from int) int { return find(lower(s), lower(what), from) })), vm.IntOf(0))
	method("rfind", of3(rfind), vm.IntOf(-1))
	method("count", of2(countOf))
	method("countn", byCharacter(of2(func(s, what string) int { return countOf(lower(s), lower(what)) })))
	method("casecmp_to", of2(cmp.Compare[string]))
	method("nocasecmp_to", byCharacter(of2(func(a, b string) int { return cmp.Compare(strings.ToUpper(a), strings.ToUpper(b)) })))
	method("get_slice", of3(getSlice))
	method("get_slice_count", of2(func(s, separator string) int {
		if s == "" || separator == "" {
			return 0
		}
		return strings.Count(s, separator) + 1
	}))
	method("is_valid_identifier is_valid_ascii_identifier", of1(isIdentifier))
}
