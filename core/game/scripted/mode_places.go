package scripted

import (
	"strings"

	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/level"
	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// This file has SalientPlace: the map's triggers, sectors and spawn points, as a mode sees them.

const placeClass = "SalientPlace"

// The handle of a place has its sort in the high byte, and its index in the map's list of that sort in the rest.
const (
	triggerPlaces uint32 = (iota + 1) << 24
	sectorPlaces
	spawnPlaces
	placeIndexMask = 1<<24 - 1
)

// TriggerHandle returns the SalientPlace of the map's trigger with an index.
func TriggerHandle(index int) script.Value { return script.Handle(triggerPlaces | uint32(index)) }

// A mapPlace is a trigger, a sector or a spawn point. The last has no size.
type mapPlace struct {
	level.Block
	name        string
	team, order uint8
}

func countPlaces(l *level.Level, sort uint32) uint32 {
	switch sort {
	case triggerPlaces:
		return uint32(len(l.Fixtures().Triggers))
	case sectorPlaces:
		return uint32(len(l.Fixtures().Sectors))
	}
	return uint32(len(l.Spawns()))
}

// placeAt returns the place of a handle. A script can only have those that it was given for this map.
func placeAt(l *level.Level, handle uint32) mapPlace {
	switch index := handle & placeIndexMask; handle - index {
	case triggerPlaces:
		trigger := &l.Fixtures().Triggers[index]
		return mapPlace{Block: trigger.Block, name: trigger.Name}
	case sectorPlaces:
		sector := &l.Fixtures().Sectors[index]
		return mapPlace{Block: sector.Block, name: sector.Name, order: sector.Order}
	default:
		spawn := &l.Spawns()[index]
		return mapPlace{Block: level.Block{Center: spawn.Feet, Yaw: spawn.Yaw}, name: spawn.Name, team: spawn.Team}
	}
}

func selfPlace(c *script.Call) mapPlace { return placeAt(modeOf(c).World().Level(), c.Self()) }

func (p mapPlace) contains(point geom.Vec3) bool {
	pose := geom.NewPose(p.Center, geom.YawQuat(p.Yaw))
	local := pose.Local(point)
	return geom.Box{Min: p.Half.Neg(), Max: p.Half}.Nearest(local) == local
}

// groundBelow returns the level's first point within a range below another, or else a fallback.
func groundBelow(l *level.Level, from geom.Vec3, rangeM float32, fallback geom.Vec3) geom.Vec3 {
	if hit, found := l.Raycast(from, geom.V(0, -1, 0), rangeM); found {
		return from.Raised(-hit.DistanceM)
	}
	return fallback
}

func placeDeclaration() script.Class {
	return script.Class{
		Name: placeClass, Role: script.HandleClass, Doc: "One of the map's triggers, sectors or spawn points, as a mode sees it.",
		Properties: placeProperties(),
		Methods: []script.Method{
			{
				Name: "contains", Params: []script.Param{param("point", "Vector3")}, Result: "bool", Steps: 5 * modeReadSteps,
				Doc:  "Returns whether a point is in the box of this trigger or sector.",
				Func: func(c *script.Call) { c.Return(script.Bool(selfPlace(c).contains(inMap(c, c.Vec3(0))))) },
			},
			{
				Name: "get_players", Params: []script.Param{optional("of_team", "int", 0)}, Result: "Array[SalientPlayer]",
				Doc: "Returns the living players in this trigger or sector, or those of one team.", Steps: modeOrderSteps, Func: playersInPlace,
			},
			{
				Name: "get_value", Params: []script.Param{param("value_name", "StringName"), optional("otherwise", "Variant", script.Value{})},
				Result: "Variant", Steps: 5 * modeReadSteps, Func: placeValue,
				Doc: "Returns one of the values that the map has for this trigger: a float, a bool, a StringName or a Vector3.",
			},
			{
				Name: "show_as_sector",
				Params: []script.Param{
					param("owner_team", "int"), optional("taking_team", "int", 0), optional("percent", "int", 0),
					optional("locked", "bool", false),
				},
				Doc:   "Shows it on every HUD as a sector, with its owner and any capture; 0 is no team. Up to 12 are shown, in the order of the first calls.",
				Steps: modeOrderSteps, Func: showAsSector,
			},
		},
	}
}

func placeProperties() []script.Property {
	return []script.Property{
		{Name: "name", Type: "StringName", Doc: "Its name in the map. A spawn point may have none.", Get: func(c *script.Call) {
			c.ReturnText(selfPlace(c).name)
		}},
		{Name: "position", Type: "Vector3", Doc: "Where a player would stand: a spawn point, or the ground below the centre of a box.", Get: func(c *script.Call) {
			p := selfPlace(c)
			if c.Self() < spawnPlaces {
				c.Spend(modeOrderSteps * 5)
				p.Center = groundBelow(modeOf(c).World().Level(), p.Center, p.Half.Y+2, p.Center.Raised(-p.Half.Y))
			}
			c.Return(positionValue(c, p.Center))
		}},
		{Name: "center", Type: "Vector3", Doc: "The centre of its box.", Get: func(c *script.Call) { c.Return(positionValue(c, selfPlace(c).Center)) }},
		{Name: "size", Type: "Vector3", Doc: "The size of its box, which is zero for a spawn point.", Get: func(c *script.Call) {
			c.Return(script.Vector3(selfPlace(c).Half.Scale(2)))
		}},
		{Name: "yaw", Type: "float", Doc: "How it is turned, in radians.", Get: func(c *script.Call) { c.Return(script.Float(selfPlace(c).Yaw.Radians())) }},
		{Name: "team", Type: "int", Doc: "The team of a spawn point, or 0 for any.", Get: func(c *script.Call) {
			c.Return(script.Int(int64(selfPlace(c).team)))
		}},
		{Name: "order", Type: "int", Doc: "A sector's position in the line of sectors, rising from team 1's end.", Get: func(c *script.Call) {
			c.Return(script.Int(int64(selfPlace(c).order)))
		}},
	}
}

// playersInPlace counts a player as in a trigger when its hooks do, and as in a sector when Warfare does.
func playersInPlace(c *script.Call) {
	const kneeM = 0.5
	host, place := modeOf(c), selfPlace(c)
	team := teamArgument(c, 0, true)
	for slot := range host.Slots() {
		m := host.MemberAt(slot)
		if m == nil {
			continue
		}
		c.Spend(5 * modeReadSteps)
		p := host.FindPlayer(m.ID)
		if p == nil || !p.Alive() || team != sim.NoTeam && p.Team != team {
			continue
		}
		isTrigger := c.Self() < sectorPlaces
		if isTrigger && host.World().InTrigger(p, int(c.Self()&placeIndexMask)) || !isTrigger && place.contains(p.Feet.Raised(kneeM)) {
			c.Append(handle(m.ID))
		}
	}
}

func placeValue(c *script.Call) {
	c.Return(c.Arg(1))
	if c.Self() >= sectorPlaces {
		return
	}
	l := modeOf(c).World().Level()
	switch v, found := l.Fixtures().Triggers[c.Self()&placeIndexMask].Value(c.Text(0)); {
	case !found:
	case v.Kind == level.TextValue:
		c.ReturnText(v.Text)
	default:
		c.Return(triggerValue(l, v))
	}
}

func showAsSector(c *script.Call) {
	const nameBytes = 32 // so that 12 fit in one message
	p := selfPlace(c)
	sector := match.Sector{
		Name: strings.ToValidUTF8(p.name[:min(len(p.name), nameBytes)], ""), RadiusM: int(min(p.Half.X, p.Half.Z)),
		At: [3]int{int(geom.Round(p.Center.X)), int(geom.Round(p.Center.Y)), int(geom.Round(p.Center.Z))},
	}
	hold := match.Hold{Owner: teamArgument(c, 0, true), Taker: teamArgument(c, 1, true), Percent: int(min(max(c.Int(2), 0), 100))}
	if !c.Bool(3) {
		hold.Open = [2]bool{hold.Owner != sim.TeamA, hold.Owner != sim.TeamB}
	}
	failOn(c, modeOf(c).ShowSector(sector, hold))
}

func placeMethods() []script.Method {
	const places = "Array[" + placeClass + "]"
	return []script.Method{
		{
			Name: "get_place", Params: []script.Param{param("place_name", "StringName")}, Result: placeClass, Func: findPlace,
			Doc: "Returns the map's first trigger of a name, or else its first sector or spawn point of that name, or null.",
		},
		{
			Name: "get_triggers", Result: places, Doc: "Returns the map's triggers.",
			Func: func(c *script.Call) { appendPlaces(c, triggerPlaces, 0) },
		},
		{
			Name: "get_sectors", Result: places, Doc: "Returns the map's sectors.",
			Func: func(c *script.Call) { appendPlaces(c, sectorPlaces, 0) },
		},
		{
			Name: "get_spawn_points", Params: []script.Param{optional("team", "int", 0)}, Result: places,
			Doc:  "Returns the map's spawn points, or those that it has for one team or for any.",
			Func: func(c *script.Call) { appendPlaces(c, spawnPlaces, teamArgument(c, 0, true)) },
		},
	}
}

func findPlace(c *script.Call) {
	l := modeOf(c).World().Level()
	for _, sort := range [...]uint32{triggerPlaces, sectorPlaces, spawnPlaces} {
		for index := range countPlaces(l, sort) {
			c.Spend(modeReadSteps)
			if placeAt(l, sort|index).name == c.Text(0) {
				c.Return(script.Handle(sort | index))
				return
			}
		}
	}
}

func appendPlaces(c *script.Call, sort uint32, team sim.Team) {
	l := modeOf(c).World().Level()
	for index := range countPlaces(l, sort) {
		c.Spend(modeReadSteps)
		if its := sim.Team(placeAt(l, sort|index).team); team == sim.NoTeam || its == sim.NoTeam || its == team {
			c.Append(script.Handle(sort | index))
		}
	}
}
