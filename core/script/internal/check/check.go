// Package check resolves the names and types of scripts, refuses what would not mean the same as in Godot, and lowers
// the rest to the tree of package ir.
//
// A member is resolved when it is first needed, so declarations may come in any order. An error abandons its statement
// or declaration by a panic, and checking goes on with the next.
package check

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/script/internal/diag"
	"github.com/salient-net/salient/core/script/internal/host"
	"github.com/salient-net/salient/core/script/internal/ir"
	"github.com/salient-net/salient/core/script/internal/syntax"
	"github.com/salient-net/salient/core/script/internal/vm"
)

// The limits on what one script, with its helpers, declares.
const (
	maxClasses = 256
	// maxMembers includes the inherited ones.
	maxMembers = 2048
	// maxChain limits a chain of base classes, and of declarations that each need the next.
	maxChain = 64
	// maxMechanicText limits the bytes of a string or a StringName in a mechanic.
	maxMechanicText = 1024
	// inferringPasses is how often inference is tried before every untyped variable is given the type Variant.
	inferringPasses = 3
)

// foldingLimits bound all the constant expressions of a project together.
var foldingLimits = vm.Limits{Steps: 20_000_000, MemoryBytes: 16 << 20}

var (
	nullType    = vm.Plain(vm.Nil)
	boolType    = vm.Plain(vm.Bool)
	intType     = vm.Plain(vm.Int)
	variantType = vm.Plain(vm.Variant)
	voidType    = vm.Plain(vm.Void)
)

// A File is a parsed file. Its errors are reported only if the main script uses it.
type File struct {
	Tree   *syntax.Class
	Errors diag.Errors
}

// Input is what is checked.
type Input struct {
	API *host.API
	// Files are found by their paths, and parsed when they are first asked for.
	Files map[string]func() File
	// Globals has the paths of the files that declare each class_name.
	Globals map[string][]string
	// ResourcePaths has the path that Godot knows a file by, without res://, where that is known.
	ResourcePaths map[string]string
	Main          string
	// folder is shared by all that is checked of these files.
	folder vm.Folder
	// allWork is what they have used of maxAllWork.
	allWork *int
}

// NewInput returns one with no files.
func NewInput() Input {
	return Input{
		Files: map[string]func() File{}, Globals: map[string][]string{}, ResourcePaths: map[string]string{},
		folder: vm.NewFolder(foldingLimits), allWork: new(int),
	}
}

// Resolve returns the path of the file that a script names. The files may be those of one folder of a Godot project,
// so the leading folders of a path from res:// are dropped until it matches one.
func (in Input) Resolve(from, target string) string {
	name, absolute := strings.CutPrefix(target, "res://")
	if !absolute {
		return path.Join(path.Dir(from), target)
	}
	name = path.Clean(name)
	for rest, more := name, true; more; _, rest, more = strings.Cut(rest, "/") {
		if in.Files[rest] != nil {
			return rest
		}
	}
	return name
}

type checker struct {
	Input
	*Result
	errors  diag.Errors
	scripts map[string]*class
	// preloads has the result of each, since an expression may be asked more than once whether it names a type.
	preloads map[*syntax.Call]*class
	// borrowed has the expressions whose Callable or Signal is used at once.
	borrowed map[syntax.Node]bool
	classes  []*class
	byType   map[*vm.Class]*class
	// queue has the functions whose bodies are to be checked.
	queue []*function
	// accessors check getters and setters against their variables, once both have types.
	accessors []func()
	chain     int
	// work is what the pass has used of maxWork.
	work int
	inference
}

// inference is what one pass learns for the next. An untyped variable gets the type of its first value, unless an
// earlier pass has seen it take another.
type inference struct {
	widened  map[*syntax.Variable]bool
	widenAll bool
	again    bool
}

// Check checks the main script and whatever it uses.
func Check(in Input) (*Result, diag.Errors) {
	learnt := inference{widened: map[*syntax.Variable]bool{}}
	for pass := 0; ; pass++ {
		learnt.widenAll = pass == inferringPasses
		c := newChecker(in)
		c.inference = learnt
		c.withinBudget(c.run)
		if !c.again {
			c.errors.Sort()
			return c.Result, c.errors
		}
	}
}

func newChecker(in Input) *checker {
	return &checker{
		Input:    in,
		Result:   &Result{Program: &vm.Program{}},
		preloads: map[*syntax.Call]*class{},
		borrowed: map[syntax.Node]bool{},
		scripts:  map[string]*class{},
		byType:   map[*vm.Class]*class{},
	}
}

func (c *checker) run() {
	main := c.laidOut(c.load(diag.Position{}, c.Main))
	c.Base = main.host
	c.Program.Main = main.runtime
	c.Program.Mechanic = main.host != nil && main.host.Role == host.Mechanic
	c.Program.AddSite(main.tree.Pos())
	c.Program.AddName("")
	// A mechanic may share a helper with a mode, so only what it uses of its helpers is held to its dialect.
	done := 0
	for done < len(c.classes) || len(c.queue) > 0 {
		for ; done < len(c.classes); done++ {
			if class := c.classes[done]; !c.Program.Mechanic || main.runtime.Inherits(class.runtime) {
				c.try(func() { c.checkClass(class) })
			}
		}
		queue := c.queue
		c.queue = nil
		for _, f := range queue {
			c.try(f.checkBody)
		}
	}
	for _, check := range c.accessors {
		c.try(check)
	}
	if len(c.errors) == 0 && !c.again {
		c.finish(main)
	}
}

// abandon is the panic that gives up on a statement or a declaration whose error has been reported.
type abandon struct{}

func (c *checker) report(at diag.Position, format string, values ...any) {
	c.errors.Add(diag.Errorf(at, format, values...))
	c.spend(at, errorWork)
}

func (c *checker) fail(at diag.Position, format string, values ...any) {
	c.report(at, format, values...)
	panic(abandon{})
}

// failUnknown is fail for a name that is not among some others.
func (c *checker) failUnknown(at diag.Position, problem, name string, known func() []string) {
	candidates := known()
	if work := len(candidates) * (1 + len(name)/8); c.work+work <= maxWork {
		c.spend(at, work)
		problem += diag.Suggest(name, candidates)
	}
	c.fail(at, "%s", problem)
}

// try reports whether work got through without an error.
func (c *checker) try(work func()) (ok bool) {
	chain := c.chain
	defer func() {
		c.chain = chain
		if failure := recover(); failure != nil && failure != (abandon{}) {
			panic(failure)
		}
	}()
	work()
	return true
}

// A progress tracks something that is resolved once, on demand.
type progress uint8

const (
	unresolved progress = iota
	resolving
	resolved
	failed
)

// once runs resolve if it has not run. It abandons the caller if that failed, or needs its own result.
func (c *checker) once(state *progress, at diag.Position, name string, resolve func()) {
	switch *state {
	case unresolved:
		*state = resolving
		ok := c.try(func() {
			c.chain++
			if c.chain > maxChain {
				c.fail(at, "%s ends a chain of more than %d declarations that each need the next; shorten it", name, maxChain)
			}
			resolve()
		})
		if !ok {
			*state = failed
			panic(abandon{})
		}
		*state = resolved
	case resolving:
		c.fail(at, "%s depends on itself; break the cycle, or write its type", name)
	case failed:
		panic(abandon{})
	case resolved:
	}
}

// preload returns the script that a path in another script names.
func (c *checker) preload(at diag.Position, target string) *class {
	name := c.Resolve(at.File, target)
	if _, found := c.Files[name]; !found {
		if path.Ext(name) != ".gd" {
			c.fail(at, "only scripts can be loaded, by a path that ends in .gd; the server has no other resources")
		}
		c.failUnknown(at, "the script "+name+" is not among the game's scripts", name, func() []string {
			return slices.Sorted(maps.Keys(c.Files))
		})
	}
	written, absolute := strings.CutPrefix(target, "res://")
	if own := c.ResourcePaths[name]; absolute && own != "" && own != path.Clean(written) {
		c.fail(at, "%s is not among the game's scripts; move it into the game's folder, or write %q if you mean that one", target, "res://"+own)
	}
	return c.load(at, name)
}

func (c *checker) load(at diag.Position, name string) *class {
	if c.scripts[name] == nil {
		file := c.Files[name]()
		for _, e := range file.Errors {
			c.errors.Add(e)
		}
		if len(file.Errors) > 0 {
			panic(abandon{})
		}
		if paths := c.Globals[file.Tree.Name]; len(paths) > 1 {
			c.report(file.Tree.Pos(), "the class_name %s is in both %s and %s; rename one", file.Tree.Name, paths[0], paths[1])
		}
		c.scripts[name] = c.declareClass(at, file.Tree, nil)
	}
	return c.scripts[name]
}

func block(statements ...*ir.Node) *ir.Node { return &ir.Node{Op: ir.Block, Args: statements} }
