package solid

import "github.com/salient-net/salient/core/geom"

// NearestFace returns the normal, in the solid's own axes, of the face that a point is furthest in front of, and how
// far that is. For a point inside, it is the nearest face and the distance is negative.
func (s *Solid) NearestFace(point geom.Vec3) (normal geom.Vec3, aboveM float32) {
	local := s.Pose.Local(point)
	for i, face := range s.Hull.planes {
		if distanceM := face.above(local); i == 0 || distanceM > aboveM {
			normal, aboveM = face.normal, distanceM
		}
	}
	return normal, aboveM
}
