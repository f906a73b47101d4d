// Package script compiles and runs gameplay written in GDScript, with no Godot. A script means what it means in Godot
// 4.6, to the bit, or is refused with its file, line and what to write instead. docs/reference/gdscript.md has the
// language.
//
// The host declares its classes with NewAPI, compiles a script that extends one of them with Compile, makes an Instance
// of it, and calls its hooks on a Machine. Every call is bounded in steps, depth and memory, and gives the same result
// on every platform. The package knows nothing of players, matches or files.
//
// Its API is not stable: only other parts of Salient should import it.
package script

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/script/internal/check"
	"github.com/salient-net/salient/core/script/internal/compile"
	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// The limits on source. They count only the files that are used.
const (
	MaxFiles     = 256
	MaxFileBytes = 256 << 10
	// MaxSourceBytes is for all the files together.
	MaxSourceBytes = 2 << 20
	// MaxStateWords limits the variables of one mechanic.
	MaxStateWords = vm.MaxStateWords
)

type (
	// A Position is a place in a script.
	Position = diag.Position
	// An Error is the reason why a script was refused or stopped, with its place.
	Error = diag.Error
	// Errors are the reasons why a script was refused, in the order of their lines.
	Errors = diag.Errors
	// A Variable describes a member variable of a script.
	Variable = check.Variable
	// A Signal describes a signal of a script.
	Signal = check.Signal
	// A Function is a function of a script, for Machine.Call.
	Function = vm.Function
)

// A File is the source of a script.
type File struct {
	// Path is the file's place in the project, with or without res://.
	Path   string
	Source []byte
	// ResourcePath, if it is known, is the path from res:// that Godot has for it. No other path from there finds it.
	ResourcePath string
}

// Options say what to compile.
type Options struct {
	// API may be nil, for scripts that extend none of the host's classes.
	API *API
	// Files are the script and all those that it may preload, extend or use by class_name.
	Files []File
	// Project, if set, takes the place of both, so that several scripts need them parsed only once.
	Project *Project
	// Main is the path of the script. If it is empty, the script is the first file.
	Main string
	// Lookup turns a constant name into the number that a native gets; see Param.Lookup. It can read the script's
	// constants and variables. Its error is shown at the name.
	Lookup func(s *Script, table, name string) (int64, error)
	// Names are the StringNames that a mechanic's variables can hold beside those in its source.
	Names []string
}

// A Script is compiled and never changes, so any number of machines can run it at once.
type Script struct{ checked *check.Result }

// Compile checks and compiles a script. The class that it extends chooses its dialect, and one that extends none of the
// host's has a mode's. An error is always Errors.
func Compile(options Options) (s *Script, err error) {
	// A client compiles what a server sends, so not even a fault of the compiler may end the process.
	defer func() {
		if failure := recover(); failure != nil {
			s, err = nil, Errors{diag.Errorf(options.top(), "internal error: %v", failure)}
		}
	}()
	project := options.Project
	if project == nil {
		project = NewProject(options.API, options.Files)
	}
	input := project.input
	input.Main = options.top().File
	if _, found := input.Files[input.Main]; !found {
		return nil, Errors{diag.Errorf(options.top(), "this script is not among the game's files")}
	}
	checked, errs := check.Check(input)
	if errs != nil {
		return nil, errs
	}
	s = &Script{checked}
	for _, name := range options.Names {
		checked.Program.AddName(name)
	}
	for _, lookup := range checked.Lookups {
		number, err := int64(0), fmt.Errorf("this game has no %s", lookup.Table)
		if options.Lookup != nil {
			number, err = options.Lookup(s, lookup.Table, lookup.Name)
		}
		if err != nil {
			errs.Add(diag.Errorf(lookup.Argument.At, "%v", err))
		}
		lookup.Argument.Value = vm.IntOf(number)
	}
	for _, f := range checked.Functions {
		if err := compile.Function(checked.Program, f); err != nil {
			errs.Add(err)
		}
	}
	if errs != nil {
		errs.Sort()
		return nil, errs
	}
	checked.Functions, checked.Lookups = nil, nil
	return s, nil
}

// Suggest returns `; did you mean "x"?` for the candidate nearest to a misspelt name, or nothing if none is near.
func Suggest(name string, candidates []string) string { return diag.Suggest(name, candidates) }

func cleanPath(name string) string { return path.Clean(strings.TrimPrefix(name, "res://")) }

// top returns the start of the main script.
func (o Options) top() Position {
	if o.Main == "" && len(o.Files) > 0 {
		o.Main = o.Files[0].Path
	}
	return Position{File: cleanPath(o.Main), Line: 1, Column: 1}
}

func parseFile(name string, source []byte) check.File {
	text, err := textfile.Decode(name, source, MaxFileBytes)
	if err == nil {
		tree, errs := syntax.Parse(name, string(text))
		return check.File{Tree: tree, Errors: errs}
	}
	at := Position{File: name, Line: 1, Column: 1}
	problem := fmt.Sprintf("a script can have %d KiB at most; split it into helper scripts", MaxFileBytes>>10)
	if len(source) <= MaxFileBytes {
		problem = "this is not UTF-8 text; save the file as UTF-8"
		lines := strings.Split(string(source), "\n")
		at.Line += max(slices.IndexFunc(lines, func(line string) bool { return !utf8.ValidString(line) }), 0)
	}
	return check.File{Tree: &syntax.Class{}, Errors: Errors{diag.Errorf(at, "%s", problem)}}
}

// Base returns the name of the host's class that it extends, or "".
func (s *Script) Base() string {
	if s.checked.Base == nil {
		return ""
	}
	return s.checked.Base.Name
}

// Dialect returns Mechanic or Mode.
func (s *Script) Dialect() Role {
	if s.checked.Program.Mechanic {
		return Mechanic
	}
	return Mode
}

// Doc returns the ## comment at its top.
func (s *Script) Doc() string { return s.checked.Doc }

func (s *Script) member(name string) vm.Member {
	if member := s.checked.Program.Main.Find(name); member != nil {
		return *member
	}
	return vm.Member{}
}

// Members returns the names of all that it declares or inherits from other scripts, sorted.
func (s *Script) Members() []string { return slices.Sorted(maps.Keys(s.checked.Declared))[1:] }

// Constant returns one of its constants.
func (s *Script) Constant(name string) (Value, bool) {
	if v := s.member(name).Constant; v != nil {
		return *v, true
	}
	return Value{}, false
}

// Hook returns one of its functions, or nil. If the base class declares that name, the signatures agree.
func (s *Script) Hook(name string) *Function { return s.member(name).Method }

// Signals returns its signals, in the order by which Machine.Emit numbers them.
func (s *Script) Signals() []Signal { return s.checked.Signals }

// Exports returns its exported variables.
func (s *Script) Exports() []Variable {
	return slices.DeleteFunc(slices.Clone(s.checked.Variables), func(v Variable) bool { return v.Annotation == "" })
}

// State returns its other variables. A mechanic's are in the order of their words: a bool, a StringName or a handle
// takes one, an int or a float two with the low one first, and a vector one for each part.
func (s *Script) State() []Variable {
	return slices.DeleteFunc(slices.Clone(s.checked.Variables), func(v Variable) bool { return v.Annotation != "" })
}

// InitialState returns new words with the first values of a mechanic's variables.
func (s *Script) InitialState() []uint32 { return slices.Clone(s.checked.Program.InitialState) }

// Read returns an element of one of a mechanic's variables, where 0 is the only one of what is not an array.
func (s *Script) Read(state []uint32, v Variable, element int) Value {
	t := v.Type
	if t.Kind.IsList() {
		t = t.Elem
	}
	return s.checked.Program.Decode(t, state[v.Offset:][:v.Words][element*t.Kind.Words():])
}

// Encode writes a value that a mechanic's state can hold at the start of some words, as State describes. For a name
// that is not among Names, it writes that of "" and returns false.
func (s *Script) Encode(v Value, words []uint32) bool { return s.checked.Program.Encode(v, words) }

// Files returns the paths of the script and of all the others that it uses, sorted.
func (s *Script) Files() []string { return s.checked.Paths }

// Names returns the StringName of each index that a mechanic's state can hold. Any other index reads as the first, "".
func (s *Script) Names() []string {
	names := make([]string, len(s.checked.Program.Names))
	for i, name := range s.checked.Program.Names {
		names[i] = name.Text()
	}
	return names
}

// Errorf returns an error at the declaration of one of its members, or else at its top.
func (s *Script) Errorf(member, format string, values ...any) *Error {
	at, found := s.checked.Declared[member]
	if !found {
		at = s.checked.Declared[""]
	}
	return diag.Errorf(at, format, values...)
}
