package parity

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/parity"
)

// levelToBake has no spawn points, and is small enough to bake in an emulator: a turned height field with a hole and
// water, and on it a roof, and platforms to jump between and to drop from.
func levelToBake() (*level.Level, error) {
	p := plot{source: &level.Source{Name: "bake", Surfaces: plotSurfaces}}
	p.hills(31, 0.9, geom.Degrees(33))
	p.box(stone, geom.V(-2, -1, -2), geom.V(1, 0.9, 2))
	p.box(stone, geom.V(2.5, -1, -2), geom.V(5, 1.5, 2))
	p.box(wood, geom.V(-6, 1.7, 4), geom.V(-2, 2, 7))
	p.water(-4, 0.6)
	return level.Bake(*p.source)
}

// addBake returns a job that shows whether a map's hash depends on the machine that baked it.
func (w *workspace) addBake() (parity.Job, error) {
	job := parity.Job{Bake: "bake.smap"}
	l, err := levelToBake()
	if err != nil {
		return job, err
	}
	return job, w.write(job.Bake, l.Encode())
}
