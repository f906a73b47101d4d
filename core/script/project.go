package script

import (
	"bytes"
	"maps"
	"path"
	"regexp"
	"slices"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/script/internal/check"
	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/syntax"
)

// A Project is some files, of which it parses each that is used, once. The limits on source and on constant expressions
// are for all the scripts that are compiled from it together. Only one goroutine may use it at a time.
type Project struct {
	input   check.Input
	headers map[string]*Header
	// parsed and parsedBytes count toward the limits.
	parsed, parsedBytes int
}

// A Header is what the top of a file says, even if the rest has errors.
type Header struct {
	// Path is the file's, without res://.
	Path string
	// Extends is the first name or the path after its extends, or "".
	Extends string
	// Base is the host's class that it extends, by itself or through others, or "". Abstract is set only with it.
	Base     string
	Abstract bool
}

// NewProject notes the class_name of each file, and what it extends.
func NewProject(api *API, files []File) *Project {
	p := &Project{input: check.NewInput(), headers: map[string]*Header{}}
	if api != nil {
		p.input.API = api.bound
	}
	for _, file := range files {
		name := cleanPath(file.Path)
		if p.headers[name] != nil {
			continue
		}
		className, extends := scanHeader(file.Source)
		p.headers[name] = &Header{Path: name, Extends: extends}
		if file.ResourcePath != "" {
			p.input.ResourcePaths[name] = cleanPath(file.ResourcePath)
		}
		if className != "" {
			p.input.Globals[className] = append(p.input.Globals[className], name)
		}
		var parsed check.File
		p.input.Files[name] = func() check.File {
			if parsed.Tree == nil {
				parsed = p.parse(name, file.Source)
			}
			return parsed
		}
	}
	return p
}

var (
	// headerLine matches the lines that may come before a file's members, without their comments.
	headerLine    = regexp.MustCompile(`^\s*(?:[@"']|extends\b|class_name\b)`)
	classNameWord = regexp.MustCompile(`(?:^|[\s;])class_name\s+([\pL\pN\pM_]+)`)
	extendsWord   = regexp.MustCompile(`(?:^|[\s;])extends\s*(?:\s([\pL\pN\pM_]+)|["']([^"']+))`)
	longString    = regexp.MustCompile(`(?s)""".*?"""|'''.*?'''`)
)

// scanHeader finds a file's class_name and what it extends, for much less than parsing it would cost.
func scanHeader(source []byte) (className, extends string) {
	text, err := textfile.Decode("", source, MaxFileBytes)
	if err != nil {
		text = bytes.TrimPrefix(source[:min(len(source), MaxFileBytes)], []byte("\uFEFF"))
	}
	text = bytes.ReplaceAll(text, []byte("\\\n"), []byte(" "))
	if bytes.Contains(text, []byte(`"""`)) || bytes.Contains(text, []byte(`'''`)) {
		text = longString.ReplaceAll(text, nil)
	}
	for line := range bytes.Lines(text) {
		line, _, _ = bytes.Cut(line, []byte("#"))
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if !headerLine.Match(line) {
			break
		}
		if match := classNameWord.FindSubmatch(line); match != nil && className == "" {
			className = string(match[1])
		}
		if match := extendsWord.FindSubmatch(line); match != nil && extends == "" {
			extends = string(match[1]) + string(match[2])
		}
	}
	return className, extends
}

func (p *Project) parse(name string, source []byte) check.File {
	p.parsed++
	p.parsedBytes += min(len(source), MaxFileBytes)
	if p.parsed > MaxFiles || p.parsedBytes > MaxSourceBytes {
		tooMuch := diag.Errorf(Position{File: name, Line: 1, Column: 1},
			"a game can use %d scripts and %d KiB of source at most; use fewer", MaxFiles, MaxSourceBytes>>10)
		return check.File{Tree: &syntax.Class{}, Errors: Errors{tooMuch}}
	}
	return parseFile(name, source)
}

// Headers returns that of each file, in the order of their paths. It parses only those that may extend a host's class.
func (p *Project) Headers() (headers []Header) {
	paths := slices.Sorted(maps.Keys(p.headers))
	for _, name := range paths {
		h := *p.headers[name]
		if base := p.writtenBase(&h); base != "" {
			h.Base, h.Abstract = base, p.input.Files[name]().Tree.Abstract
		}
		headers = append(headers, h)
	}
	return headers
}

// writtenBase follows extends from file to file, and returns the host's base class that it ends at, or "".
func (p *Project) writtenBase(h *Header) string {
	const longestChain = 64
	for range longestChain {
		if h == nil {
			break
		}
		if class := p.input.API.Find(h.Extends); class != nil && class.IsBase() {
			return class.Name
		}
		if paths := p.input.Globals[h.Extends]; paths != nil {
			h = p.headers[paths[0]]
		} else if path.Ext(h.Extends) == ".gd" {
			h = p.headers[p.input.Resolve(h.Path, h.Extends)]
		} else {
			break
		}
	}
	return ""
}
