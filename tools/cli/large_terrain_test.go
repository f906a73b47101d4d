package cli

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/maps"
	"github.com/salient-net/salient/core/nav"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/tools/internal/bake/headless"
	"github.com/salient-net/salient/tools/internal/bake/verify"
)

// BenchmarkLargeTerrain bakes rough terrain of 2 and of 4 km from a Godot scene, measures what a server holds of it and
// sends, and compares 100,000 rays with Godot's physics. It is for docs/reference/maps.md. Run it with -benchtime 1x.
func BenchmarkLargeTerrain(b *testing.B) {
	for _, side := range []int{2049, 4097} {
		b.Run(strconv.Itoa(side), func(b *testing.B) {
			scene := saveLargeTerrain(b, side)
			file := scene + ".smap"
			start := time.Now()
			status, summary, stderr := salient("bake", scene, "-o", file)
			if status != 0 {
				b.Fatal(stderr)
			}
			b.ReportMetric(time.Since(start).Seconds(), "s/bake")
			b.Log("\n", summary, stderr)
			reportServing(b, file, float64((side-1)*(side-1))/1e6)

			_, output, stderr := salient("verify", scene, "--rays", "100000", "--json")
			var r verify.Report
			if err := json.Unmarshal([]byte(output), &r); err != nil {
				b.Fatal(err, stderr)
			}
			b.Logf("%+v", r)
			b.ReportMetric(float64(r.Differed), "rays-differed")
			b.ReportMetric(0, "ns/op")
		})
	}
}

func saveLargeTerrain(b *testing.B, side int) string {
	project := b.TempDir()
	godot, err := headless.Find(b.Context())
	if err == nil {
		err = os.CopyFS(project, os.DirFS("testdata"))
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(project, "project.godot"), []byte("config_version=5\n"), 0o600)
	}
	if err != nil {
		b.Fatal(err)
	}
	cmd := exec.CommandContext(b.Context(), godot, "--headless", "--path", project, "--log-file", filepath.Join(project, "log"),
		"--quit-after", "2", "--script", "large_terrain.gd", "--", fmt.Sprint(side))
	if output, err := cmd.CombinedOutput(); err != nil {
		b.Fatal(err, string(output))
	}
	return filepath.Join(project, "terrain.scn")
}

// reportServing loads what a server keeps of a map: the level, its world, its navigation mesh and the packed download.
func reportServing(b *testing.B, file string, areaKm2 float64) {
	heapBytes := func() float64 {
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc)
	}
	before, start := heapBytes(), time.Now()
	l, err := maps.Open(file, rules.Default())
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(time.Since(start).Seconds(), "s/load")
	_, download, err := wire.PackMap(l.Encode())
	if err != nil {
		b.Fatal(err)
	}
	world, err := game.NewWorld(l, rules.Default(), 1)
	if err != nil {
		b.Fatal(err)
	}
	defer world.Close()
	if len(l.Navigation()) == 0 {
		b.Error("the map has no navigation mesh")
	}
	mesh, err := nav.Open(b.Context(), world, nav.Options{})
	if err != nil {
		b.Fatal(err)
	}
	navigator := nav.NewNavigator(mesh, world)
	b.ReportMetric((heapBytes()-before)/1e6/areaKm2, "MB/km²")
	b.ReportMetric(float64(len(download))/1e6, "MB/download")
	b.ReportMetric(float64(len(l.Navigation()))/1e6, "MB/mesh")
	runtime.KeepAlive(navigator)
	runtime.KeepAlive(download)
}
