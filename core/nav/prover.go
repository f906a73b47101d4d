package nav

import (
	"math"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/nav/internal/graph"
	"github.com/salient-net/salient/core/sim"
)

const (
	// settleTicks is how long a player who is put down may take to stand, and settleMps how fast they come down.
	settleTicks, settleMps = 20, 6
	// A leap has met a wall if, after stoppedTicks, the player stands and is slower than stoppedMps.
	stoppedTicks, stoppedMps = 30, 0.3
	// spareLandingMps is how far under the speed that harms a landing must stay.
	spareLandingMps = 0.3
)

// proverID is the id of a prover's player.
var proverID = sim.NewID(0, 1)

// A prover tries links with a player in a world of its own.
type prover struct {
	*Navigator
	// now is the frame of a trial that needs entities and triggers, and spare the one before it.
	now, spare *sim.Frame
	inputs     [1]sim.Input
}

func newProver(mesh *Mesh, world *sim.World) prover {
	return prover{Navigator: NewNavigator(mesh, world), spare: &sim.Frame{}}
}

// offsetsOf returns where, relative to its From, a link is tried from. A follower starts nearer than that.
func offsetsOf(yaw geom.Angle) [3]geom.Vec3 {
	ahead := geom.Direction(yaw, 0).Scale(linkStartM)
	return [3]geom.Vec3{ahead.Neg(), ahead.Add(leftOf(ahead)), ahead.Sub(leftOf(ahead))}
}

// leapWorks reports whether a jump or a drop arrives unharmed from each offset, also if the jump comes a tick early or
// late.
func (p *prover) leapWorks(link *Link) bool {
	tickM := float32(p.graph.Profile.SprintMps * sim.TickSeconds)
	for i, offset := range offsetsOf(p.startYaw(link)) {
		tried := *link
		if link.Kind == Jump && link.runUpM > 0 {
			tried.runUpM += [...]float32{tickM, -tickM, 0}[i]
		}
		if !p.leapWorksFrom(&tried, offset) {
			return false
		}
	}
	return true
}

func (p *prover) leapWorksFrom(link *Link, offset geom.Vec3) bool {
	player := sim.Internal.NewLife(p.world, &sim.Player{Generation: 1, Team: sim.TeamA}, 0)
	// The round foot may rest on something beside the ground that is under it, so the player comes from above.
	player.Feet = link.From.Add(offset).Raised(p.graph.Profile.StepM)
	player.Velocity.Y = -settleMps
	if p.world.WaterDepthM(link.From) > p.world.SwimDepthM() {
		player.Feet.Y = link.From.Y
		player.Velocity.Y = 0
	}
	// They come crouched too, as one who stood would be pushed out from under a low ceiling.
	standingCm := player.HeightCm
	player.Stance = sim.Crouching
	player.HeightCm = uint16(geom.Centimetres.Index(p.graph.Profile.CrouchM))
	yaw := p.startYaw(link)
	for i := 0; i < settleTicks && !isSupported(&player); i++ {
		p.world.Move(&player, sim.Input{Yaw: yaw, Buttons: sim.Crouch})
	}
	p.world.Move(&player, sim.Input{Yaw: yaw})
	player.HeightCm = standingCm
	if !isSupported(&player) || player.Stance != sim.Standing || abs(player.Feet.Y-link.From.Y) > 2*linkStartM {
		return false
	}
	t := traversal{link: link}
	for {
		s, result := t.steer(p.Navigator, &player)
		if result != underWay {
			return result == crossed && p.isConnected(player.Feet, link.To) && p.canStop(&player)
		}
		fallMps := float32(p.graph.Profile.GravityMps2*sim.TickSeconds) - player.Velocity.Y
		p.world.Move(&player, s.Input())
		isStopped := t.ticks > stoppedTicks && player.Velocity.Within(stoppedMps) && flatDistance(player.Feet, link.To) > linkEndM
		if player.Grounded && (isStopped || fallMps > p.graph.Profile.SafeFallMps-spareLandingMps) {
			return false
		}
	}
}

// canStop reports whether a player who lets go of the keys comes to rest on the ground that they are on.
func (p *prover) canStop(player *sim.Player) bool {
	for i := 0; i < sim.TickRate && player.Grounded && !player.Velocity.Within(0.01); i++ {
		p.world.Move(player, sim.Input{Yaw: player.Yaw})
	}
	return isSupported(player)
}

// isConnected reports whether nothing is between some feet and a place that they are near.
func (p *prover) isConnected(feet, to geom.Vec3) bool {
	kneeM := p.graph.Profile.StepM + 0.1
	return !p.mesh.level.Blocked(feet.Raised(kneeM), to.Raised(kneeM))
}

// spawn begins a match with one player, who stands at a place.
func (p *prover) spawn(team sim.Team, feet geom.Vec3, yaw geom.Angle) *sim.Player {
	p.now = p.world.NewFrame(0)
	player := p.step(sim.Input{Yaw: yaw},
		sim.Command{Kind: sim.Join, Player: proverID, Team: team},
		sim.Command{Kind: sim.Spawn, Player: proverID, Feet: feet.Raised(linkStartM), Yaw: yaw})
	for i := 0; i < settleTicks && !isSupported(player); i++ {
		player = p.step(sim.Input{Yaw: yaw})
	}
	return player
}

// step advances the match by a tick, and returns its player.
func (p *prover) step(in sim.Input, commands ...sim.Command) *sim.Player {
	p.inputs[0] = in
	p.world.Advance(p.spare, p.now, p.inputs[:], commands)
	p.now, p.spare = p.spare, p.now
	p.Update(p.now.Entities)
	return &p.now.Players[0]
}

func (p *prover) isHurt(player *sim.Player) bool {
	return int(player.Health) < p.world.Rules().Body.Health
}

// works reports whether a link through a fixture arrives unharmed from each offset, and sets its cost.
func (p *prover) works(link *Link) bool {
	// linkCostM stands for the stop at its start, and the risk.
	const linkCostM = 3
	yaw := p.startYaw(link)
	for _, offset := range offsetsOf(yaw) {
		player := p.spawn(sim.TeamA, link.From.Add(offset), yaw)
		if link.Kind == Bridge {
			player = p.placeBridge(link, player)
		}
		t := traversal{link: link}
		for {
			s, result := t.steer(p.Navigator, player)
			if result == failed || p.isHurt(player) || result == crossed && !p.isConnected(player.Feet, link.To) {
				return false
			}
			if result == crossed {
				break
			}
			player = p.step(s.Input())
		}
		link.costM = linkCostM + float32(float32(t.ticks)*float32(p.graph.Profile.WalkMps*sim.TickSeconds))
	}
	return true
}

// placeBridge sends a mover that only a mode can switch to the end at which a link crosses it.
func (p *prover) placeBridge(link *Link, player *sim.Player) *sim.Player {
	if m := &p.mesh.level.Fixtures().Movers[link.Fixture]; m.Usable || m.PauseS > 0 {
		return player
	}
	return p.step(sim.Idle(player), sim.Command{Kind: sim.Switch, Entity: p.mover(link.Fixture).ID, Open: link.open})
}

// highestFloor returns the highest place over or under a point, within a range of heights.
func (p *prover) highestFloor(at geom.Vec3, lowY, highY float32) (best place, ok bool) {
	best.at.Y = -math.MaxFloat32
	for id := range p.graph.Near(geom.Box{Min: at, Max: at}) {
		polygon := &p.graph.Polygons[id]
		if p.graph.Outline(polygon).Nearest(at) != at.Flat() || polygon.Area&graph.Low != 0 {
			continue
		}
		if y := p.mesh.planeY(polygon, at); y < lowY-polygon.SlackM() || y > highY+polygon.SlackM() {
			continue
		}
		if feet := p.mesh.ground(polygon, at); feet.Y >= lowY && feet.Y <= highY && feet.Y > best.at.Y {
			best, ok = place{feet, id}, true
		}
	}
	return best, ok
}

// stepInward returns the place that is up to a distance from the border, and no nearer to the far side.
func (p *prover) stepInward(from place, inward geom.Vec3, distanceM float32) place {
	room := p.cast(from, from.at.AddScaled(inward, distanceM+distanceM), graph.Low)
	inner := p.cast(from, from.at.Lerp(room.end.at, 0.5), 0).end
	inner.at = graph.LinkGrid.Snap(p.mesh.ground(&p.graph.Polygons[inner.id], inner.at))
	return inner
}

// isShortWalk reports whether a walk between two places is not much longer than a leap.
func (p *prover) isShortWalk(from, to place) bool {
	p.begin(&p.own, from, to, Agent{})
	p.own.maxCostM = detourM + float32(2*flatDistance(from.at, to.at))
	p.own.nodesLeft = detourNodes
	p.advance(&p.own, math.MaxInt)
	return p.own.found
}
