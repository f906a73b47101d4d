package nav

import (
	"context"
	"slices"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// dockM is how far from a platform or a trigger a link starts, beyond a body's radius.
	dockM = 0.6
	// minDeckM is half the width of the narrowest block that is walked on.
	minDeckM = 0.3
	// maxWaitS is the longest that a mover may take from one departure to the next, for anyone to wait for it.
	maxWaitS = 120
	// hazardTicks is how long a player stands in a trigger, to see what it does.
	hazardTicks = 2 * sim.TickRate
)

// A fixtureFinder finds what the map's ladders, movers, destructibles and triggers do for routes, by trying them.
type fixtureFinder struct {
	prover
	ctx     context.Context
	links   []Link
	hazards []obstacle
}

func (f *fixtureFinder) find(ctx context.Context) {
	fixtures := f.mesh.level.Fixtures()
	f.ctx = ctx
	each := func(count int, try func(fixture uint16)) {
		for i := 0; i < count && ctx.Err() == nil; i++ {
			f.Update(nil)
			try(uint16(i))
		}
	}
	each(len(fixtures.Ladders), f.tryLadder)
	each(len(fixtures.Movers), f.tryMover)
	each(len(fixtures.Destructibles), f.tryDestructible)
	each(len(fixtures.Triggers), f.tryTrigger)
}

// try adds a link if it works.
func (f *fixtureFinder) try(link Link) {
	if f.ctx.Err() == nil && f.works(&link) {
		f.links = append(f.links, link)
	}
	f.Update(nil)
}

// floorNear returns a place that is near a point, on its floor or up to some way under it, and a little off the border.
func (f *fixtureFinder) floorNear(p geom.Vec3, belowM float32) (geom.Vec3, bool) {
	const sidewaysM = 0.8
	found, ok := f.locate(p, sidewaysM+belowM)
	if !ok || flatDistance(found.at, p) > sidewaysM || found.at.Y > p.Y+sameFloorM || found.at.Y < p.Y-sameFloorM-belowM {
		return geom.Vec3{}, false
	}
	polygon := f.floorOf(found.id)
	return f.mesh.ground(polygon, inset(f.graph.Outline(polygon), graph.CellM/2).Nearest(found.at)), true
}

func (f *fixtureFinder) tryLadder(fixture uint16) {
	const hangingM = 1
	l := &f.mesh.level.Fixtures().Ladders[fixture]
	facing := geom.Direction(l.Yaw, 0).Scale(f.graph.Profile.RadiusM + dockM)
	foot, hasFoot := f.floorNear(l.Foot.Sub(facing), hangingM)
	top, hasTop := f.floorNear(l.Foot.Add(facing).Raised(l.HeightM), hangingM)
	if hasFoot && hasTop {
		f.try(Link{From: foot, To: top, Kind: Ladder, Fixture: fixture})
		f.try(Link{From: top, To: foot, Kind: Ladder, Fixture: fixture})
	}
}

// docksOf returns the places from which a player can step onto the top of a box: up to one at each side.
func (f *fixtureFinder) docksOf(pose geom.Pose, half geom.Vec3) (docks []geom.Vec3) {
	const leastUpright = 0.7
	if pose.Y.Y < leastUpright || min(half.X, half.Z) < minDeckM {
		return nil
	}
	for side := range graph.Sides {
		rim := pose.World(side.Outward().Scale(abs(half.Dot(side.Outward()))).Raised(half.Y))
		outward := pose.Turn(side.Outward()).Flat().Unit()
		if dock, ok := f.floorNear(rim.AddScaled(outward, f.graph.Profile.RadiusM+dockM), 0); ok {
			docks = append(docks, dock)
		}
	}
	return docks
}

// tryPairs tries a link from each of some places to each of some others that the mesh does not already lead to.
func (f *fixtureFinder) tryPairs(link Link, starts, ends []geom.Vec3) {
	before := len(f.links)
	for _, from := range starts {
		for _, to := range ends {
			link.From, link.To = from, to
			isRepeat := func(other Link) bool { return f.isNearby(other.From, from) && f.isNearby(other.To, to) }
			if !f.isNearby(from, to) && !slices.ContainsFunc(f.links[before:], isRepeat) {
				f.try(link)
			}
		}
	}
}

// isNearby reports whether a short walk leads from one place to another.
func (f *fixtureFinder) isNearby(from, to geom.Vec3) bool {
	start, goal := place{from, f.mesh.polygonAt(from)}, place{to, f.mesh.polygonAt(to)}
	return start.id != none && goal.id != none && f.isShortWalk(start, goal)
}

func (f *fixtureFinder) tryMover(fixture uint16) {
	m := &f.mesh.level.Fixtures().Movers[fixture]
	if m.Seconds+m.PauseS > maxWaitS {
		return
	}
	var docks [2][]geom.Vec3
	for end := range docks {
		e := moverAt(f.world, fixture, end == 1)
		docks[end] = f.docksOf(e.Pose(), m.Half)
	}
	for end := range docks {
		f.tryPairs(Link{Kind: Bridge, Fixture: fixture, open: end == 1}, docks[end], docks[end])
		if m.Usable || m.PauseS > 0 {
			f.tryPairs(Link{Kind: Lift, Fixture: fixture, open: end == 1}, docks[end], docks[1-end])
		}
	}
}

func (f *fixtureFinder) tryDestructible(fixture uint16) {
	d := &f.mesh.level.Fixtures().Destructibles[fixture]
	docks := f.docksOf(geom.NewPose(d.Center, geom.YawQuat(d.Yaw)), d.Half)
	f.tryPairs(Link{Kind: Breakable, Fixture: fixture}, docks, docks)
}

// tryTrigger puts a player into a trigger. One that harms or moves them is a hazard, and one that moves them may be a
// link too.
func (f *fixtureFinder) tryTrigger(fixture uint16) {
	trigger := &f.mesh.level.Fixtures().Triggers[fixture]
	hazard := blockObstacle(trigger.Block)
	hazard.isHazard = true
	inside, ok := f.locate(trigger.Center.Raised(-trigger.Half.Y), trigger.Half.Length()+f.graph.Profile.StandM)
	if !ok || hazard.distanceM(inside.at) > f.graph.Profile.RadiusM {
		return
	}
	if !hazard.spans(inside.at.Y-standingGapM, inside.at.Y+f.graph.Profile.StandM) {
		return
	}
	isMoved, isHurt := f.standIn(sim.TeamA, inside.at)
	if !isMoved && !isHurt {
		_, isHurt = f.standIn(sim.TeamB, inside.at) // it may spare one team
	}
	if !isMoved && !isHurt || f.isOthersDoing(inside.at, int(fixture)) {
		return
	}
	f.hazards = append(f.hazards, hazard)
	if isMoved {
		f.linkTrigger(fixture, inside.at)
	}
}

// standIn reports what becomes of a player who stands at a place for a while.
func (f *fixtureFinder) standIn(team sim.Team, feet geom.Vec3) (isMoved, isHurt bool) {
	player := f.spawn(team, feet, 0)
	for range hazardTicks {
		isMoved, isHurt = !player.Feet.Sub(feet).Within(sameFloorM), f.isHurt(player)
		if isMoved || isHurt {
			break
		}
		player = f.step(sim.Input{})
	}
	return isMoved, isHurt
}

// isOthersDoing reports whether a smaller trigger is at the same place, which is then taken for the one that acts.
func (f *fixtureFinder) isOthersDoing(feet geom.Vec3, fixture int) bool {
	triggers := f.mesh.level.Fixtures().Triggers
	body := sim.Player{Feet: feet, Health: 1}
	for i := range triggers {
		if triggers[i].Half.Length() < float32(triggers[fixture].Half.Length()/2) && f.world.InTrigger(&body, i) {
			return true
		}
	}
	return false
}

// linkTrigger adds the links into a jump pad or a teleporter, from each of its sides.
func (f *fixtureFinder) linkTrigger(fixture uint16, inside geom.Vec3) {
	trigger := &f.mesh.level.Fixtures().Triggers[fixture]
	pose := geom.NewPose(geom.V(trigger.Center.X, inside.Y, trigger.Center.Z), geom.YawQuat(trigger.Yaw))
	before := len(f.links)
	for side := range graph.Sides {
		f.Update(nil)
		reachM := abs(trigger.Half.Dot(side.Outward())) + f.graph.Profile.RadiusM + dockM
		from, ok := f.floorNear(pose.World(side.Outward().Scale(reachM)), 0)
		if !ok {
			continue
		}
		link := Link{From: from, Kind: Trigger, Fixture: fixture}
		for _, to := range f.landingsOf(&link, trigger) {
			link.To = to
			isRepeat := func(other Link) bool { return f.isNearby(other.From, from) && f.isNearby(other.To, to) }
			if !f.isNearby(from, to) && !slices.ContainsFunc(f.links[before:], isRepeat) {
				f.try(link)
			}
		}
	}
}

// landingsOf walks into a trigger from a link's start. It returns where the player comes down if they do nothing, and
// the floors round the top of their flight, which they may steer to.
func (f *fixtureFinder) landingsOf(link *Link, trigger *level.Trigger) (landings []geom.Vec3) {
	const directions, maxSteerM = 8, 6
	t := traversal{link: link}
	player := f.spawn(sim.TeamA, link.From, f.startYaw(link))
	top := player.Feet
	for t.ticks < triggerTicks && (t.stage == 0 || !isSupported(player)) {
		s := Steering{Yaw: f.startYaw(link)}
		if t.stage == 0 {
			s.Wish = f.stopAt(player, trigger.Center)
		}
		t.ticks++
		t.life, t.previous = player.Life, player.Feet
		player = f.step(s.Input())
		if t.wasMoved(f.Navigator, player) {
			t.stage = 1
		}
		if player.Feet.Y > top.Y && player.Velocity.Y > 0 {
			top = player.Feet
		}
	}
	end := player.Feet
	f.Update(nil)
	if feet, ok := f.floorNear(end, 0); ok && t.stage == 1 {
		landings = append(landings, feet)
	}
	for i := 0; i < directions && top.Y > link.From.Y+sameFloorM; i++ {
		direction := geom.Direction(geom.Angle(i<<16/directions), 0)
		for aheadM := float32(1); aheadM <= maxSteerM; aheadM++ {
			if floor, ok := f.highestFloor(top.AddScaled(direction, aheadM), link.From.Y+sameFloorM, top.Y); ok {
				landings = append(landings, f.stepInward(floor, direction, footingM).at)
				break
			}
		}
	}
	return landings
}
