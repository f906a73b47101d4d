package cli

import (
	"fmt"

	"github.com/salient-net/salient/tools/internal/bench/physbench"
)

type benchCommand struct {
	Physics physicsCommand `cmd:"" help:"Time rays and moves on a workload, on one thread."`
}

type physicsCommand struct {
	Workload string `arg:"" name:"workload-folder" help:"Folder with triangles.f32, rays.f32, spawns.f32, headings.f32 and, optionally, hits.f32."`
	JSON     bool   `help:"Print one JSON object."`
}

func (p *physicsCommand) Run(c console) error {
	r, err := physbench.Run(p.Workload)
	if err != nil {
		return err
	}
	if p.JSON {
		return c.printJSON(r)
	}
	mismatches := ""
	if r.RayMismatches != nil {
		mismatches = fmt.Sprintf(", %d differ from hits.f32", *r.RayMismatches)
	}
	_, err = fmt.Fprintf(c.stdout, `level  %d triangles, %.1f MB in memory, baked in %.1f ms, loaded in %.1f ms
ray    %d ns; %d of %d hit%s
move   %d ns; %.1f%% of %d ended on the ground
`, r.Triangles, float64(r.LevelBytes)/1e6, r.BakeMs, r.LoadMs, r.RayNs, r.Hits, r.Rays, mismatches, r.MoveNs, 100*r.Grounded, r.Moves)
	return err
}
