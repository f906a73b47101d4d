package cli

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/atomicfile"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/obj"
	"github.com/salient-net/salient/tools/internal/bake/progress"
	"github.com/salient-net/salient/tools/internal/bake/unitcheck"
)

type bakeCommand struct {
	Level  string  `arg:"" help:"The level: a Godot scene (.tscn, .scn), a glTF file (.glb, .gltf), or an OBJ file with Y up."`
	Output string  `short:"o" required:"" placeholder:"OUT.smap" help:"Where to write the map."`
	Scale  float64 `default:"1" placeholder:"S" help:"Metres in one unit of the level, such as 0.01 for centimetres. The default is 1."`
	Rules  string  `placeholder:"FILE" help:"Bake the navigation mesh for the body and the movement in these rules, in place of the defaults."`
	Check  bool    `help:"Write nothing, and fail if the map is missing or stale."`
}

func (b *bakeCommand) Run(c console) error {
	if err := b.check(); err != nil {
		return err
	}
	r, err := readRules(b.Rules)
	if err != nil {
		return err
	}
	c, meter := c.withMeter()
	defer meter.Close()
	finish := c.newCompletion(r, meter)
	l, source, err := b.build(c, finish)
	if err != nil {
		return err
	}
	meter.Begin("writing the map")
	file := l.Encode()
	meter.End()
	if b.Check {
		return b.compare(c, file)
	}
	if err := replaceFile(b.Output, file); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.Output, cause(err))
	}
	_, err = fmt.Fprint(c.stdout, finish.summarize(l, source, b.Output, len(file)))
	return err
}

// withMeter returns a console whose standard error also shows the meter. The caller closes that.
func (c console) withMeter() (console, *progress.Meter) {
	meter := progress.Open(c.stderr)
	return console{c.stdout, meter}, meter
}

func (c *completion) summarize(l *level.Level, source level.Source, file string, fileBytes int) string {
	size := l.Bounds().Max.Sub(l.Bounds().Min)
	return fmt.Sprintf(`triangles  %d (%d repeated or collapsed ones dropped)
%ssize       %.1f x %.1f m, %.1f m high
spawns     %d, %s
fixtures   %s
navigation %s
wrote      %s, %d bytes
`, l.MeshTriangleCount(), len(source.Faces)-l.MeshTriangleCount(), describeGround(l), size.X, size.Z, size.Y,
		len(l.Spawns()), c.describeSpawns(), countFixtures(l.Fixtures()), c.describeMesh(), file, fileBytes)
}

func (b *bakeCommand) build(c console, finish *completion) (l *level.Level, source level.Source, err error) {
	finish.meter.Begin("reading the level")
	if headless.Reads(b.Level) {
		l, source, err = b.bakeScene(c, finish)
	} else {
		source, err = obj.Load(b.Level, b.Scale, c.warn)
		b.warnOfUnits(c, source) // a wrong unit may be why a fixture is refused
		if err != nil {
			return nil, source, err
		}
		l, err = bake(context.Background(), source, finish, func(team int) string { return fmt.Sprintf("add an object named spawn_%c", 'a'+team-1) })
	}
	if err != nil {
		err = fmt.Errorf("%s: %w", b.Level, err)
	}
	return l, source, err
}

// warnOfUnits warns if the level seems to have the wrong unit or up axis. It is for the formats that state neither.
func (b *bakeCommand) warnOfUnits(c console, source level.Source) {
	for _, text := range unitcheck.Warnings(source.Faces) {
		c.warn(b.Level, text)
	}
}

// compare fails if the map on disk differs from a fresh bake. Baking is deterministic, so comparing bytes is enough.
func (b *bakeCommand) compare(c console, file []byte) error {
	var old []byte
	info, err := os.Stat(b.Output)
	if err == nil && info.Size() == int64(len(file)) { // a file of another size is stale, and could be huge
		old, err = os.ReadFile(b.Output)
	}
	if err != nil {
		return fmt.Errorf("cannot read %s: %w", b.Output, cause(err))
	}
	if !bytes.Equal(old, file) {
		return fmt.Errorf("%s is stale; bake it again", b.Output)
	}
	_, err = fmt.Fprintln(c.stdout, b.Output, "is up to date")
	return err
}

// describeGround returns the summary's lines for height fields and an origin, if the map has those.
func describeGround(l *level.Level) (lines string) {
	if fields := len(l.HeightFields()); fields > 0 {
		lines = fmt.Sprintf("terrain    %d cells, in height fields: %d\n", (l.TriangleCount()-l.MeshTriangleCount())/2, fields)
	}
	switch o := l.Origin(); {
	case o != l.Offset().Wide():
		lines += fmt.Sprintf("origin     (%.0f, %.0f, %.0f); that is too far for 32 bits, so Godot and scripts see it as zero\n", o.X, o.Y, o.Z)
	case o != geom.Vec3d{}:
		lines += fmt.Sprintf("origin     (%.0f, %.0f, %.0f)\n", o.X, o.Y, o.Z)
	}
	return lines
}

func countFixtures(f *level.Fixtures) string {
	var counts []string
	add := func(count int, kind string) {
		if count > 1 {
			kind += "s"
		}
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", kind))
		}
	}
	add(len(f.Ladders), "ladder")
	add(len(f.Triggers), "trigger")
	add(len(f.Movers), "mover")
	add(len(f.Destructibles), "destructible")
	add(len(f.Vehicles), "vehicle")
	add(len(f.Sectors), "sector")
	add(len(f.Waters), "water volume")
	return cmp.Or(strings.Join(counts, ", "), "none")
}

// checkLevel refuses a scale or a format that cannot be baked.
func checkLevel(path string, scale float64) error {
	if !(scale > 0) || math.IsInf(scale, 0) {
		return fmt.Errorf("--scale is %g, and must be a positive number", scale)
	}
	otherFormats := []string{".fbx", ".blend", ".dae", ".stl", ".ply"}
	if extension := strings.ToLower(filepath.Ext(path)); slices.Contains(otherFormats, extension) {
		return fmt.Errorf("%s: cannot read %s files; export the level as glTF or OBJ, or put it in a Godot scene", path, extension)
	}
	return nil
}

// check validates the arguments before the slow work starts.
func (b *bakeCommand) check() error {
	if err := checkLevel(b.Level, b.Scale); err != nil {
		return err
	}
	if b.Output == "" {
		return errors.New("--output is empty")
	}
	if output, err := os.Stat(b.Output); err == nil {
		if input, err := os.Stat(b.Level); err == nil && os.SameFile(input, output) {
			return fmt.Errorf("%s is the level itself; write the map to another file", b.Output)
		}
		// Renaming over a device or a pipe would replace it.
		if !output.Mode().IsRegular() {
			return fmt.Errorf("cannot write %s: not a regular file", b.Output)
		}
	}
	if strings.EqualFold(filepath.Ext(b.Output), ".obj") || headless.Reads(b.Output) {
		return fmt.Errorf("%s is named as a level; give the map a name that ends in .smap", b.Output)
	}
	if _, err := os.Stat(filepath.Dir(b.Output)); err != nil {
		return fmt.Errorf("cannot write %s: %w", b.Output, cause(err))
	}
	return nil
}

// bake builds a level that has a navigation mesh, and spawn points for teams 1 and 2. remedy tells the user how to add
// one for a team that has none.
func bake(ctx context.Context, source level.Source, finish *completion, remedy func(team int) string) (*level.Level, error) {
	finish.meter.Begin("building the collision")
	l, err := level.Bake(source)
	if err != nil {
		return nil, err
	}
	if len(source.Spawns) > 0 {
		for team := 1; team <= 2; team++ {
			if !slices.ContainsFunc(source.Spawns, func(s level.Spawn) bool { return s.Team == 0 || int(s.Team) == team }) {
				return nil, fmt.Errorf("team %d has no spawn point; %s", team, remedy(team))
			}
		}
	}
	return finish.run(ctx, l)
}

// replaceFile replaces a file atomically. If path is a symbolic link, it replaces the link's target.
func replaceFile(path string, content []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	return atomicfile.Write(path, content, 0o666)
}

// cause strips the path from a file error, since a temporary file's name would mean nothing to the user.
func cause(err error) error {
	if withPath, ok := errors.AsType[*fs.PathError](err); ok {
		return withPath.Err
	}
	if withPaths, ok := errors.AsType[*os.LinkError](err); ok {
		return withPaths.Err
	}
	return err
}
