package solid

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/collide"
	"github.com/salient-net/salient/core/level"
)

// Obstacles are a few faces that the caller has selected, prepared for tests against several capsules. The zero value
// is ready, for one goroutine at a time.
type Obstacles struct {
	origin    geom.Vec3d
	triangles []collide.Triangle
	owners    []int
}

// Reset forgets the faces. The tests that follow are most exact near origin.
func (o *Obstacles) Reset(origin geom.Vec3) {
	o.origin = origin.Wide()
	o.triangles = o.triangles[:0]
	o.owners = o.owners[:0]
}

// Add adds a face.
func (o *Obstacles) Add(face Face) {
	var t collide.Triangle
	if t.Set(face.Triangle, o.origin) {
		o.triangles = append(o.triangles, t)
		o.owners = append(o.owners, face.Owner)
	}
}

// Empty reports whether there is no face.
func (o *Obstacles) Empty() bool { return len(o.triangles) == 0 }

func (o *Obstacles) relative(c level.Capsule) collide.Capsule {
	shape := collide.Standing(c.RadiusM, c.HeightM)
	shape.Base = shape.Base.Add(c.Feet.Wide().Sub(o.origin))
	return shape
}

// Blocks reports whether a moving capsule would enter a face, or go deeper into one.
func (o *Obstacles) Blocks(c level.Capsule, motion geom.Vec3) bool {
	shape := o.relative(c)
	var hit collide.Hit
	for i := range o.triangles {
		if o.triangles[i].Cast(shape, motion.Wide(), collide.SlopM, 1, &hit) {
			return true
		}
	}
	return false
}

// AppendContacts appends a contact for each face that reaches into a capsule. The capsule does not
// turn, so all of them act at one given point.
func (o *Obstacles) AppendContacts(contacts []Contact, c level.Capsule, point geom.Vec3) []Contact {
	shape := o.relative(c)
	for i := range o.triangles {
		t := &o.triangles[i]
		if t.PlaneGap(shape) >= 0 {
			continue
		}
		if touch := t.Contact(shape); touch.Gap < 0 {
			contacts = append(contacts, Contact{point, touch.Normal.Narrow(), float32(-touch.Gap), o.owners[i]})
		}
	}
	return contacts
}
