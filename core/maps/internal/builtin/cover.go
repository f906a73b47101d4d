package builtin

import "github.com/salient-net/salient/core/geom"

// buriedM is how far a prop reaches below its site, so that no gap shows under it on a slope.
const buriedM = 0.8

// A prop is something that players hide behind. Below head height, it stays within propRadiusM of
// its site.
type prop func(s site, r *geom.Random)

const propRadiusM = 3

func crate(s site, of surface, half, bottom, top float32) {
	s.mound(of, rectangle(half, bottom, half), rectangle(half, top, half))
}

// crates builds crates no higher than a player's chest.
func crates(s site, r *geom.Random) {
	crate(s, wood, 0.55, -buriedM, 1.1)
	crate(s.at(geom.V(1.2, 0, r.Between(-0.3, 0.3)), r.Angle()), pick(r, darkWood, greenPaint), 0.4, -buriedM, 0.8)
}

func stackedCrates(s site, r *geom.Random) {
	crates(s, r)
	crate(s.at(geom.Vec3{}, r.Angle()), wood, 0.38, 1.1, 1.85)
}

func barrels(s site, r *geom.Random) {
	for _, x := range []float32{-0.45, 0.45} {
		s.at(geom.V(x, 0, r.Between(-0.3, 0.3)), r.Angle()).
			mound(pick(r, darkWood, redPaint, greenPaint), circle(8, 0.38, -buriedM), circle(8, 0.38, 1))
	}
}

// sandbags are a low wall whose ends curve back towards +Z.
func sandbags(s site, _ *geom.Random) {
	for _, part := range []site{s, s.at(geom.V(-1.6, 0, 0.4), geom.Degrees(35)), s.at(geom.V(1.6, 0, 0.4), geom.Degrees(-35))} {
		part.mound(sandbag, rectangle(1, -buriedM, 0.5), rectangle(0.95, 0.85, 0.3), rectangle(0.85, 1.05, 0.18))
	}
}

func lowWall(s site, r *geom.Random) {
	half := r.Between(1.6, 2.4)
	s.mound(stone, rectangle(half, -buriedM, 0.25), rectangle(half, 1.1, 0.25))
}

// ruin builds the corner of a collapsed house.
func ruin(s site, r *geom.Random) {
	of := pick(r, brick, stone)
	for _, wing := range []site{s.at(geom.V(0, 0, -1.5), 0), s.at(geom.V(-1.5, 0, 0), 3*geom.QuarterTurn)} {
		top := rectangle(1.7, r.Between(2, 2.8), 0.2)
		broken := r.Between(0.6, 1.3)
		top[0].Y = broken
		top[1].Y = broken
		wing.mound(of, rectangle(1.7, -buriedM, 0.2), top)
	}
}

func boulder(s site, r *geom.Random) {
	size := r.Between(1, 2.1)
	rough := mul(size, 0.15)
	s.mound(pick(r, rock, darkRock), circle(5, size, -buriedM-0.5),
		circle(5, size, mul(size, 0.5)).roughened(r, rough), circle(5, mul(size, 0.5), size).roughened(r, rough))
}

func haystack(s site, _ *geom.Random) {
	s.mound(wheat, circle(7, 1.5, -buriedM), circle(7, 1.4, 1.4), circle(7, 0, 2.9))
}

func broadleaf(s site, r *geom.Random) {
	size := r.Between(2.4, 3.8)
	s.mound(darkWood, circle(4, 0.42, -buriedM), circle(4, 0.25, 4))
	s.mound(pick(r, leaves, leaves, paleLeaves), circle(6, 0, 2.7),
		circle(6, size, 2.7+mul(size, 0.5)).roughened(r, 0.4),
		circle(6, mul(size, 0.75), 2.7+mul(size, 1.4)).roughened(r, 0.4), circle(6, 0, 2.7+mul(size, 1.85)))
}

func conifer(s site, r *geom.Random) {
	height := r.Between(9, 15)
	s.mound(darkWood, circle(3, 0.42, -buriedM), circle(3, 0.3, 3.5))
	s.solid(needles, circle(5, mul(height, 0.26), 2.8), circle(5, 0, mul(height, 0.72)))
	s.solid(needles, circle(5, mul(height, 0.18), mul(height, 0.48)), circle(5, 0, height))
}

// barrier is a stretch of wall or hedge between two points on the ground.
func barrier(s site, of surface, from, to geom.Vec3, halfWidth, height float32) {
	side := to.Sub(from).Cross(geom.V(0, 1, 0)).Unit()
	outline := func(width, y float32) ring {
		a, b := from.Raised(y), to.Raised(y)
		return ring{b.AddScaled(side, width), b.AddScaled(side, -width), a.AddScaled(side, -width), a.AddScaled(side, width)}
	}
	s.mound(of, outline(halfWidth, -buriedM), outline(mul(halfWidth, 0.7), height))
}

// fountain stands on two steps, and is no higher than a player's chest.
func fountain(s site) {
	s.mound(stone, circle(8, 4.4, -0.5), circle(8, 4.4, 0.2))
	s.mound(sandstone, circle(8, 3.6, 0), circle(8, 3.6, 0.4))
	s.mound(stone, circle(8, 2.4, 0), circle(8, 2.4, 0.95))
	s.polygon(water, circle(8, 2, 0.98)...)
	s.mound(sandstone, circle(8, 0.3, 0.9), circle(8, 0.6, 1.25))
}
