package scripted

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/script"
)

// ModePaths is how a mode finds its way on the level.
type ModePaths interface {
	// HasNavigation reports whether the level's navigation mesh is ready.
	HasNavigation() bool
	// FindPath returns the corners of a way on foot, or none. The list is valid until the next call.
	FindPath(from, to geom.Vec3) []geom.Vec3
}

// pathSteps is what a search costs, whatever its length. It lets a tick have five. That many steps take 0.8 ms, and
// nine in ten searches between random places of the map valley take less. The longest of 500 took 1.9 ms.
const pathSteps = 390_000

func pathMethods() []script.Method {
	return []script.Method{
		{
			Name: "has_navigation", Result: "bool", Steps: modeOrderSteps,
			Doc:  "Returns whether paths can be found yet. A map with no navigation mesh of its own gets one some seconds after the first call.",
			Func: func(c *script.Call) { c.Return(script.Bool(modeOf(c).HasNavigation())) },
		},
		{
			Name: "find_path", Params: params(param("from", "Vector3"), param("to", "Vector3")), Result: "Array[Vector3]", Steps: pathSteps,
			Doc: "Returns the corners of a way on foot, from the ground at one point to the ground at another. It is empty if there is " +
				"none, or no navigation yet. A tick can have five searches.",
			Func: func(c *script.Call) {
				for _, corner := range modeOf(c).FindPath(pointArgument(c, 0), pointArgument(c, 1)) {
					c.Append(positionValue(c, corner))
				}
			},
		},
	}
}
