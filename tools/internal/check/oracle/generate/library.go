package generate

import (
	_ "embed"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

//go:embed library.txt
var libraryText string

// The groups of forms. library.txt explains all but the last, which has the program's own functions and members.
const (
	operatorGroup = "operators"
	accessGroup   = "access"
	callGroup     = "calls"
	nearGroup     = "near"
	ownGroup      = "own"
)

// groupsByWeight leaves out the transcendental functions, whose results must not reach exact output.
var groupsByWeight = []string{
	operatorGroup, operatorGroup, operatorGroup, operatorGroup, accessGroup, callGroup, callGroup, callGroup, ownGroup, ownGroup,
}

// A rule is one form of expression or statement: text with holes for expressions.
type rule struct {
	// source is the form as library.txt has it.
	source string
	group  string
	result typ
	// texts stand before, between and after the holes.
	texts []string
	holes []hole
	// operator is set if the form is two holes with a binary operator between them.
	operator   string
	precedence precedence
	// cost estimates the statements that it runs.
	cost int
	// single marks a transcendental function that is computed with 32 bits.
	single bool
	// These are the flags of library.txt.
	folds, loose, converts, impure, modeOnly bool
	repeatsHole                              bool
}

// A hole has a type, or names a domain, or repeats an earlier hole.
type hole struct {
	typ    typ
	domain string
	// same is the number of the hole that it repeats, from 1.
	same                    int
	assigned, variable, key bool
	// precedence is the least that needs no brackets.
	precedence precedence
}

type ruleKey struct {
	group  string
	result typ
}

// A ruleSet shares its lists with the set that it was copied from, until it adds to them.
type ruleSet map[ruleKey][]*rule

func (s ruleSet) add(r rule) {
	key := ruleKey{r.group, r.result}
	s[key] = append(slices.Clip(s[key]), &r)
}

// A form is a line of library.txt, under its heading.
type form struct {
	heading      []string
	result, text string
}

var (
	holePattern    = regexp.MustCompile(`\{([=$#]?)([A-Za-z0-9][^{}]*)\}`)
	genericPattern = regexp.MustCompile(`\b[TKV]\b`)
	eachPattern    = regexp.MustCompile(`\bS\b`)
	choicePattern  = regexp.MustCompile(`«([^»]*)»`)
)

// forms returns the lines of library.txt, with each S and each choice written out.
var forms = sync.OnceValue(func() (all []form) {
	var heading []string
	each := []string{""}
	for line := range strings.Lines(libraryText) {
		line = strings.TrimSpace(line)
		switch {
		case line == "" || line[0] == '#':
		case line[0] == '[':
			heading = strings.Fields(strings.Trim(line, "[]"))
		case strings.HasPrefix(line, "S = "):
			each = strings.Fields(line)[2:]
		default:
			for _, written := range expand(line, each) {
				result, text, _ := strings.Cut(written, ": ")
				all = append(all, form{heading, result, text})
			}
		}
	}
	return all
})

func expand(line string, each []string) (lines []string) {
	if choice := choicePattern.FindStringSubmatch(line); choice != nil {
		for option := range strings.SplitSeq(choice[1], " ") {
			lines = append(lines, expand(strings.Replace(line, choice[0], option, 1), each)...)
		}
		return lines
	}
	if !eachPattern.MatchString(line) {
		return []string{line}
	}
	for _, t := range each {
		lines = append(lines, eachPattern.ReplaceAllString(line, t))
	}
	return lines
}

// Forms returns every form of the library, as Program.Uses names them.
func Forms() (all []string) {
	for _, f := range forms() {
		all = append(all, f.text)
	}
	return all
}

func (f form) isGeneric() bool { return genericPattern.MatchString(f.text) }

// concreteRules are the rules that are the same in every program.
var concreteRules = sync.OnceValue(func() ruleSet {
	set := ruleSet{}
	for _, f := range forms() {
		if !f.isGeneric() {
			set.add(f.rule(""))
		}
	}
	return set
})

// libraryFor returns the rules for a program that has the given types.
func libraryFor(types []typ) ruleSet {
	set := maps.Clone(concreteRules())
	for _, t := range types {
		set.addContainer(t)
	}
	return set
}

func (s ruleSet) addContainer(t typ) {
	if !t.isContainer() {
		return
	}
	rules, known := containerRules.Load(t)
	if !known {
		var made []rule
		for _, f := range forms() {
			if f.suits(t) {
				made = append(made, f.rule(t))
			}
		}
		rules, _ = containerRules.LoadOrStore(t, made)
	}
	for _, r := range rules.([]rule) {
		s.add(r)
	}
}

// containerRules keeps the rules of each type of container, which are slow to make.
var containerRules sync.Map

// suits reports whether a form is generic, and for this kind of container.
func (f form) suits(container typ) bool {
	switch {
	case strings.Contains(f.text, "Dictionary[K, V]"):
		return container.isDictionary()
	case strings.Contains(f.text, "Packed[T]"):
		return container.isPacked()
	case strings.Contains(f.text, "Fixed[T]"):
		return container.isFixed()
	default:
		return strings.Contains(f.text, "Array[T]") && container.isList()
	}
}

// rule returns the form's rule, with the types of a container in place of T, K and V.
func (f form) rule(container typ) rule {
	key, element := container.parts()
	substitute := func(text string) string {
		text = strings.ReplaceAll(text, "Packed[T]", string(container))
		return genericPattern.ReplaceAllStringFunc(text, func(letter string) string {
			if letter == "K" {
				return string(key)
			}
			return string(element)
		})
	}
	r := parseRule(f.heading[0], typ(substitute(f.result)), substitute(f.text))
	r.source = f.text
	r.folds = slices.Contains(f.heading, "folds")
	r.loose = slices.Contains(f.heading, "variant")
	r.converts = slices.Contains(f.heading, "converts")
	r.impure = slices.Contains(f.heading, "changes")
	r.modeOnly = slices.Contains(f.heading, "mode")
	r.single = slices.Contains(f.heading, "single")
	return r
}

func parseRule(group string, result typ, text string) rule {
	r := rule{group: group, result: result, precedence: ofAtom, texts: holePattern.Split(text, -1)}
	for i, match := range holePattern.FindAllStringSubmatch(text, -1) {
		h := hole{assigned: match[1] == "=", variable: match[1] == "$", key: match[1] == "#", precedence: ofAtom}
		t := typ(match[2])
		if number, err := strconv.Atoi(match[2]); err == nil {
			h.same = number
			r.repeatsHole = true
		} else if t.isValue() || match[2] != strings.ToLower(match[2]) {
			h.typ = t
		} else {
			h.domain = match[2]
		}
		before, after := strings.TrimRight(r.texts[i], " "), r.texts[i+1]
		if before != "" && after != "" && strings.ContainsAny(before[len(before)-1:], "([,") && strings.ContainsAny(after[:1], ")],") {
			h.precedence = ofCast
		}
		r.holes = append(r.holes, h)
	}
	r.findOperator()
	return r
}

// findOperator notes the precedence of a form that is one operator, so that it gets brackets only where it needs them.
func (r *rule) findOperator() {
	switch shape := strings.Join(r.texts, "_"); {
	case shape == "-_":
		r.precedence = ofSign
		r.holes[0].precedence = ofSign
	case shape == "+_":
		// This puts a literal in brackets, as Godot cannot read +0x10.
		r.precedence = ofSign
		r.holes[0].precedence = ofBitNot
	case shape == "~_":
		r.precedence = ofBitNot
		r.holes[0].precedence = ofBitNot
	case strings.HasPrefix(shape, "_ as "):
		r.precedence = ofCast
		r.holes[0].precedence = ofOr
	case strings.HasPrefix(shape, "_ is "):
		r.precedence = ofIs
	default:
		operator := strings.TrimSuffix(strings.TrimPrefix(shape, "_ "), " _")
		if _, ok := binaryPrecedence[operator]; ok {
			r.operator = operator
		}
	}
}
