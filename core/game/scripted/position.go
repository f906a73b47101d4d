package scripted

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/script"
)

// Scripts see positions as the level's scene has them. For a level that is far from the origin, those differ from the
// map's by its Offset. Without one, a position keeps its bits.

// InLevel returns a point of the map as scripts see it.
func InLevel(l *level.Level, point geom.Vec3) geom.Vec3 {
	if offset := l.Offset(); offset != (geom.Vec3{}) {
		return point.Add(offset)
	}
	return point
}

// InMap is the reverse of InLevel.
func InMap(l *level.Level, point geom.Vec3) geom.Vec3 {
	if offset := l.Offset(); offset != (geom.Vec3{}) {
		return point.Sub(offset)
	}
	return point
}

func inMap(c *script.Call, point geom.Vec3) geom.Vec3 { return InMap(hostOf(c).World().Level(), point) }

func positionValue(c *script.Call, point geom.Vec3) script.Value {
	return script.Vector3(InLevel(hostOf(c).World().Level(), point))
}

// positionArgument returns a point of the map that the simulation can use.
func positionArgument(c *script.Call, i int) geom.Vec3 { return inMap(c, vectorArgument(c, i)) }

// setPosition sets a point of the map from the first argument. An axis that the script has left as it read it keeps its
// precision, which the level's coordinates may lack.
func setPosition(c *script.Call, point *geom.Vec3) {
	l := hostOf(c).World().Level()
	read, written := InLevel(l, *point), vectorArgument(c, 0)
	wanted := InMap(l, written)
	if read.X != written.X {
		point.X = wanted.X
	}
	if read.Y != written.Y {
		point.Y = wanted.Y
	}
	if read.Z != written.Z {
		point.Z = wanted.Z
	}
}
