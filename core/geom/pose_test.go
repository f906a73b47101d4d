package geom_test

import (
	"testing"

	"github.com/salient-net/salient/core/geom"
)

func near(a, b geom.Vec3) bool { return a.Sub(b).Length() < 2e-4 }

func TestRotationsComposeAndUndo(t *testing.T) {
	random := geom.Random(1)
	for range 1000 {
		yaw := random.Angle()
		pitch := random.Angle()
		point := geom.V(random.Float(), random.Float(), random.Float())
		q := geom.YawQuat(yaw).Mul(geom.AxisAngle(geom.V(1, 0, 0), pitch))
		pose := geom.NewPose(geom.V(1, 2, 3), q)
		long := geom.NewPose(geom.V(1, 2, 3), geom.Quat{X: -3 * q.X, Y: -3 * q.Y, Z: -3 * q.Z, W: -3 * q.W})
		if !near(pose.Z.Neg(), geom.Direction(yaw, pitch)) || !near(pose.Local(pose.World(point)), point) || !near(long.World(point), pose.World(point)) {
			t.Fatalf("yaw %d and pitch %d gave %+v", yaw, pitch, pose)
		}
	}
}

func TestRotationsBlendTheShortWayAndSpin(t *testing.T) {
	half := geom.YawQuat(geom.Degrees(170)).Lerp(geom.YawQuat(geom.Degrees(-170)), 0.5)
	spun := geom.Quat{W: 1}
	for range 1000 {
		spun = spun.Spun(geom.V(0, 1.5707963, 0), 0.001)
	}
	if a, b := geom.NewPose(geom.Vec3{}, half), geom.NewPose(geom.Vec3{}, spun); !near(a.Z, geom.V(0, 0, -1)) || !near(b.Z, geom.V(1, 0, 0)) {
		t.Errorf("blended to %v, and spun to %v", a.Z, b.Z)
	}
}
