package parity

import (
	"fmt"
	"slices"

	"github.com/salient-net/salient/core/game/library"
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/recording/parity"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/core/sim"
)

// A drill makes some features occur, with scripted players on a plot of its own. All drills run at once in one trace,
// which has no bots, so what it covers does not depend on how they play.
type drill struct {
	name string
	// build, unless nil, adds to the plot.
	build func(p *plot)
	// ownGround leaves out the plot's floor, which is otherwise at height 0.
	ownGround bool
	actors    []actor
	// play sets the inputs and commands of each tick. The actors are alive and armed by then.
	play func(s *stage)
	// signs must each be seen in some tick of the committed trace.
	signs []sign
}

// An actor is a player of a drill. They spawn facing -Z, as the plot lies.
type actor struct {
	team sim.Team
	feet geom.Vec3
	// weapon, unless empty, replaces the one in their first slot.
	weapon string
}

// A sign is how a tick shows that a feature has occurred.
type sign struct {
	feature string
	seen    func(o *outcome) bool
}

const (
	drillsName = "drills"
	drillTicks = 7 * second
	// ready is when the actors have landed and drawn their weapons.
	ready = second + second/4
)

// drillRules shorten what would outlast the trace, and add weapons that each have one feature.
const drillRules = `version = 2
[water]
breath_s = 1
drown_damage = 60
[weapons.slow_rifle]
muzzle_speed_mps = 300
penetration_m = 1.5
spread_deg = 0
[weapons.piercing_rifle]
penetration_m = 1.5
spread_deg = 0
knockback_mps = 3
[weapons.endless_rifle]
endless_ammo = true
magazine = 3
reload_s = 0.3
[weapons.belt_rifle]
endless_ammo = true
reload_s = 0
[weapons.true_rifle]
spread_deg = 0
recoil_up_deg = 0
recoil_side_deg = 0
[weapons.dart_gun]
launches = "dart"
automatic = false
spread_deg = 0
[projectiles.dart]
speed_mps = 70
gravity_factor = 0
impact = true
damage = 10
structure_damage = 500
blast_m = 0.1
[projectiles.smoke_grenade]
fuse_s = 1
smoke_s = 4
[vehicles.tank]
health = 5000
[game.stamina]
sprint_time = 2
[game.regeneration]
delay = 2
[game.bleeding]
chance = 1
bandage_time = 0.5
[game.downed]
revive_time = 0.5
give_up_time = 0.5
bleed_out_time = 3
`

func drills() []drill {
	return slices.Concat(weaponDrills(), bodyDrills(), vehicleDrills(), terrainDrills(), libraryDrills())
}

// Drills returns the match in which every drill is played, with the built-in game and the whole script library.
func Drills() (Recording, error) {
	r := Recording{Match: parity.Match{Seed: 4}, Ticks: drillTicks, drills: drills()}
	source := level.Source{Name: drillsName, Surfaces: plotSurfaces, Spawns: []level.Spawn{{}}}
	for i, site := range sitesOf(r.drills) {
		p := plot{&source, site.origin}
		if !site.ownGround {
			p.floor(0)
		}
		if build := r.drills[i].build; build != nil {
			build(&p)
		}
		r.Slots += len(site.actors)
	}
	var err error
	r.Level, err = level.Bake(source)
	if err != nil {
		return r, fmt.Errorf("the level of the drills: %w", err)
	}
	r.Rules, err = rules.Parse("the rules of the drills", []byte(drillRules))
	if err != nil {
		return r, err
	}
	files, err := library.With(nil, library.Names()...)
	if err != nil {
		return r, err
	}
	return r, r.AddScripts(files)
}

// A site is a drill with its place in the match. Its methods name an actor by their index in the drill.
type site struct {
	*drill
	origin    geom.Vec3
	firstSlot int
}

// sitesOf lays the plots side by side along X.
func sitesOf(list []drill) []site {
	sites := make([]site, len(list))
	slot := 0
	for i := range list {
		sites[i] = site{&list[i], geom.V(float32((i-len(list)/2)*plotPitchM), 0, 0), slot}
		slot += len(list[i].actors)
	}
	return sites
}

func (s site) id(actor int) sim.ID { return sim.NewID(s.firstSlot+actor, 1) }

// at returns where a point of the plot is in the level.
func (s site) at(x, y, z float32) geom.Vec3 { return s.origin.Add(geom.V(x, y, z)) }

func (s site) holds(point geom.Vec3) bool {
	return max(point.X-s.origin.X, s.origin.X-point.X) < plotPitchM/2
}

// entityIn returns the plot's first entity of a kind, or an empty one.
func (s site) entityIn(f *sim.Frame, kind sim.EntityKind) *sim.Entity {
	for i := range f.Entities {
		if e := &f.Entities[i]; e.Kind == kind && s.holds(e.Position) {
			return e
		}
	}
	return &sim.Entity{}
}

// playerIn returns an actor, or an empty player if the frame lacks them.
func (s site) playerIn(f *sim.Frame, actor int) *sim.Player {
	if p := f.Player(s.id(actor)); p != nil {
		return p
	}
	return &sim.Player{}
}
