package determinism

import (
	"go/ast"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/tools/internal/check/gosource"
)

const (
	// workersFolder alone may start goroutines, and hides their order from its callers.
	workersFolder = "core/common/workers"
	// mapsFolder may read a map's file.
	mapsFolder = "core/maps"

	math32 = "github.com/chewxy/math32"
)

// forbiddenImports says why each package, with all below it, is out of bounds.
var forbiddenImports = map[string]string{
	"math/rand":        "take chance from geom.Random and the input's seed",
	"crypto/rand":      "take chance from geom.Random and the input's seed",
	"hash/maphash":     "its hashes differ from run to run",
	"math/cmplx":       "its results differ between processors",
	"net":              "the simulation knows no network",
	"os":               "the simulation knows no file or environment",
	"io/ioutil":        "the simulation knows no file or environment",
	"syscall":          "the simulation knows no file or environment",
	"log":              "the simulation reports through events",
	"runtime":          "nothing may depend on the platform or the scheduler",
	"golang.org/x/sys": "nothing may depend on the platform or the scheduler",
	"weak":             "nothing may depend on the garbage collector",
}

// vettedModules are known to be deterministic as the simulation uses them. The lint reads every other module.
var vettedModules = []string{
	math32, "github.com/cespare/xxhash/v2", "github.com/google/flatbuffers", "github.com/pelletier/go-toml/v2", "golang.org/x/sys",
	"golang.org/x/text", "github.com/mtibben/confusables", "github.com/rivo/uniseg",
}

func isUnvetted(module string) bool { return !slices.Contains(vettedModules, module) }

// exact are the functions of math and math32 that have one right answer. Listing these, and not the
// others, keeps out any that a later version adds.
var exact = []string{
	"Abs", "Ceil", "Copysign", "Float32bits", "Float32frombits", "Float64bits", "Float64frombits", "Floor", "Frexp",
	"Inf", "IsInf", "IsNaN", "Ldexp", "Max", "Min", "Mod", "Modf", "NaN", "Nextafter", "Nextafter32", "Round", "RoundToEven",
	"Signbit", "Sqrt", "Trunc",
}

var (
	clocks = []string{
		"time.Now", "time.Since", "time.Until", "time.Sleep", "time.After", "time.AfterFunc", "time.Tick", "time.NewTimer", "time.NewTicker",
	}
	mapWalks = []string{
		"maps.All", "maps.Keys", "maps.Values", "(reflect.Value).MapKeys", "(reflect.Value).MapRange", "(*sync.Map).Range",
	}
)

const mapOrder = "a map's order differs from run to run; use a slice, or slices.Sorted(maps.Keys(m))"

// findForbidden checks one package.
func findForbidden(p *gosource.Package) []Offence {
	var offences []Offence
	report := func(n ast.Node, what, why string) {
		if why != "" {
			position := p.Fset.Position(n.Pos())
			offences = append(offences, Offence{position.Filename, position.Line, what + ": " + why})
		}
	}
	scheduled := "only " + workersFolder + " may depend on the scheduler"
	if p.Folder == workersFolder {
		scheduled = ""
	}
	sorted := map[*ast.Ident]bool{}
	for _, file := range p.Files {
		for n := range ast.Preorder(file) {
			switch n := n.(type) {
			case *ast.ImportSpec:
				path, _ := strconv.Unquote(n.Path.Value) // it has been type-checked
				report(n, "import of "+path, judgeImport(p, path))
			case *ast.CallExpr:
				if f, ok := p.Info.Uses[callee(n)].(*types.Func); ok && f.FullName() == "slices.Sorted" {
					sorted[callee(n.Args[0])] = true
				}
			case *ast.Ident:
				if f, ok := p.Info.Uses[n].(*types.Func); ok && f.Pkg() != nil {
					report(n, f.FullName(), judgeFunction(f, sorted[n]))
				}
			case *ast.RangeStmt:
				if mayBeMap(p.Info.TypeOf(n.X)) {
					report(n, "range over a map", mapOrder)
				}
			case *ast.GoStmt:
				report(n, "go statement", scheduled)
			case *ast.SelectStmt:
				report(n, "select statement", scheduled)
			}
		}
	}
	return offences
}

// judgeImport returns why a package may not import a path, or nothing.
func judgeImport(p *gosource.Package, path string) string {
	within := func(parent string) bool { return path == parent || strings.HasPrefix(path, parent+"/") }
	if path == "os" && p.Folder == mapsFolder || path == "golang.org/x/sys/cpu" {
		return ""
	}
	for parent, why := range forbiddenImports {
		if within(parent) {
			return why
		}
	}
	return ""
}

// judgeFunction returns why a function may not be called or passed on, or nothing.
func judgeFunction(f *types.Func, resultSorted bool) string {
	switch from := f.Pkg().Path(); {
	case (from == "math" || from == math32) && !slices.Contains(exact, f.Name()):
		return "its result may differ between processors; use core/geom"
	case slices.Contains(clocks, f.FullName()):
		return "the simulation's only clock is the tick"
	case slices.Contains(mapWalks, f.FullName()) && !resultSorted:
		return mapOrder
	}
	return ""
}

// callee returns the name of the function that an expression calls, or nil.
func callee(e ast.Expr) *ast.Ident {
	if call, ok := ast.Unparen(e).(*ast.CallExpr); ok {
		switch f := ast.Unparen(call.Fun).(type) {
		case *ast.Ident:
			return f
		case *ast.SelectorExpr:
			return f.Sel
		}
	}
	return nil
}

// mayBeMap sees through the constraint of a type parameter.
func mayBeMap(t types.Type) bool {
	switch t := t.Underlying().(type) {
	case *types.Map:
		return true
	case *types.Interface:
		return slices.ContainsFunc(slices.Collect(t.EmbeddedTypes()), mayBeMap)
	case *types.Union:
		return slices.ContainsFunc(slices.Collect(t.Terms()), func(term *types.Term) bool { return mayBeMap(term.Type()) })
	}
	return false
}
