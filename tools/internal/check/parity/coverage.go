package parity

import (
	"context"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"maps"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/tools/internal/check/gosource"
)

// CheckCoverage fails unless the committed traces together exercise the whole simulation: each field of a frame
// changes, each field of an input, a command and an event is set, each constant of their types occurs, all that the
// games declare is used, and each sign of the drills is seen.
func (p Project) CheckCoverage(ctx context.Context) error {
	traces, err := p.tracePaths()
	if err != nil {
		return err
	}
	unused, err := p.unusedBy(ctx, traces)
	if err == nil && len(unused) > 0 {
		err = fmt.Errorf("no trace uses %s; have a drill or a scenario do so, and run %s", strings.Join(unused, ", "), p.recordAdvice())
	}
	return err
}

// unusedBy plays traces, and names what none of them uses. For a studio's module that is only of what its game
// declares.
func (p Project) unusedBy(ctx context.Context, traces []string) ([]string, error) {
	cover := newCoverage()
	if !p.isModule() {
		cover.drills = newDrillCoverage(cover.entry)
		if err := cover.loadConstants(ctx, p.Dir); err != nil {
			return nil, err
		}
	}
	for _, path := range traces {
		if err := p.observeTrace(ctx, cover, path); err != nil {
			return nil, err
		}
	}
	return cover.unused(), ctx.Err()
}

func (p Project) observeTrace(ctx context.Context, cover *coverage, path string) error {
	trace, err := parity.Load(path)
	if err != nil {
		return err
	}
	var declared *gameCoverage
	err = trace.Play(p.Build, 1, func(s *parity.Step) bool {
		isDrills := !p.isModule() && s.World.Level().Name() == drillsName
		if declared == nil {
			entry := cover.entry
			if isDrills {
				entry = libraryEntry(entry)
			}
			declared = newGameCoverage(s.World.Declaration(), entry)
			clear(cover.columns) // another game has other columns
		}
		declared.observe(s)
		if !p.isModule() {
			cover.observe(s)
		}
		if isDrills {
			cover.drills.observe(s)
		}
		return ctx.Err() == nil
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// An enumerator is an exported constant of one of the simulation's own types.
type enumerator struct {
	name  string
	value uint64
	// flag is set for a type whose constants are bits, which occur together.
	flag bool
}

type coverage struct {
	enumerators map[string][]enumerator // by the type's full name
	// used has an entry for each field and enumerator that the traces could use.
	used map[string]*bool
	// columns has the coverage state of each field of each table.
	columns map[string][]watch
	// drills is nil for a studio's module.
	drills *drillCoverage
}

func newCoverage() *coverage {
	return &coverage{enumerators: map[string][]enumerator{}, used: map[string]*bool{}, columns: map[string][]watch{}}
}

type watch struct {
	used        *bool
	enumerators []enumerator
}

func (c *coverage) loadConstants(ctx context.Context, root string) error {
	packages, err := host.Load(ctx, root, "./core/sim")
	if err != nil {
		return err
	}
	// Reflection cannot list constants, so they are read from the source. The package comes after its imports in
	// the list.
	sim := packages[len(packages)-1]
	for _, file := range sim.Files {
		for _, declaration := range file.Decls {
			if block, ok := declaration.(*ast.GenDecl); ok && block.Tok == token.CONST {
				c.addConstants(sim, block)
			}
		}
	}
	return nil
}

// addConstants collects the constants of a block that uses iota. Other constants are limits, not enumerators.
func (c *coverage) addConstants(p *gosource.Package, block *ast.GenDecl) {
	counts, shifts := false, false
	for _, spec := range block.Specs {
		spec := spec.(*ast.ValueSpec)
		if len(spec.Values) > 0 {
			counts, shifts = false, false
			for n := range ast.Preorder(spec.Values[0]) {
				switch n := n.(type) {
				case *ast.Ident:
					counts = counts || n.Name == "iota"
				case *ast.BinaryExpr:
					shifts = shifts || n.Op == token.SHL
				}
			}
		}
		if k := p.Info.Defs[spec.Names[0]].(*types.Const); counts && k.Exported() {
			value, _ := constant.Uint64Val(constant.ToInt(k.Val()))
			c.enumerators[k.Type().String()] = append(c.enumerators[k.Type().String()], enumerator{"sim." + k.Name(), value, shifts})
		}
	}
}

func (c *coverage) observe(s *parity.Step) {
	before := s.FrameTables(s.Before)
	for i, t := range s.FrameTables(s.Next) {
		c.observeTable(&t, &before[i])
	}
	for _, t := range s.Traffic() {
		c.observeTable(&t, &parity.Table{})
	}
}

// observeTable compares a table with its state one tick earlier. Rows that did not exist then count as zero.
func (c *coverage) observeTable(t, before *parity.Table) {
	watches := c.watches(t)
	for field := range watches {
		w := &watches[field]
		for row := 0; row < t.Rows && (!*w.used || len(w.enumerators) > 0); row++ {
			bits, was := t.Bits(row, field), uint64(0)
			if row < before.Rows {
				was = before.Bits(row, field)
			}
			*w.used = *w.used || bits != was
			w.enumerators = slices.DeleteFunc(w.enumerators, func(e enumerator) bool {
				occurs := bits == e.value || e.flag && bits&e.value == e.value
				*c.used[e.name] = *c.used[e.name] || occurs
				return occurs
			})
		}
	}
}

func (c *coverage) watches(t *parity.Table) []watch {
	if c.columns[t.Name] == nil {
		for i, field := range t.Fields() {
			if field.Declared { // a gameCoverage watches it
				c.columns[t.Name] = append(c.columns[t.Name], watch{used: new(true)})
				continue
			}
			w := watch{c.entry(t.Path(i)), slices.Clone(c.enumerators[field.Type.PkgPath()+"."+field.Type.Name()])}
			for _, e := range w.enumerators {
				c.entry(e.name)
			}
			c.columns[t.Name] = append(c.columns[t.Name], w)
		}
	}
	return c.columns[t.Name]
}

func (c *coverage) entry(name string) *bool {
	if c.used[name] == nil {
		c.used[name] = new(bool)
	}
	return c.used[name]
}

// predictionOnly is set in a client's own frames, and never in those of a match.
const predictionOnly = "Frame.Partial"

func (c *coverage) unused() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(c.used)), func(name string) bool { return *c.used[name] || name == predictionOnly })
}
