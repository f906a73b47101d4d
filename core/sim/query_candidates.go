package sim

import (
	"github.com/salient-net/salient/core/geom"
	"github.com/salient-net/salient/core/internal/physics/bvh"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

// This file finds the players and entities that a hook's query has to test, and their poses. There are three sources:
// the frame as it is; on the server, the pose histories; and in a prediction, what the client drew.

// A queryArea is what a query could touch: a box, and if isRay only the ray within it.
type queryArea struct {
	box   geom.Box
	ray   bvh.Segment
	isRay bool
}

func (a *queryArea) each(set *bvh.Set, visit func(item int)) {
	if a.isRay {
		set.EachCrossed(&a.ray, visit)
	} else {
		set.EachOverlapping(&a.box, visit)
	}
}

// A SceneSource returns what a client drew at the view time of its input for a tick, or nil if it no longer knows.
// The scene's Entities must be in slot order.
type SceneSource func(tick Tick, viewTime ViewTime) *DrawnScene

func (scene *DrawnScene) hasEntity(id ID) bool {
	return (&Frame{Entities: scene.Entities}).indexOf(id) >= 0
}

// rewinds reports whether a query is lag compensated, and if so notes that the tick depends on the whole view time.
func (s *Step) rewinds(mask Mask) bool {
	if s.viewer == nil || mask&Present != 0 {
		return false
	}
	s.w.actions[s.slot].usedViewTime = true
	return true
}

// pastViewTime returns the hook's view time, kept out of the present tick, whose poses other workers may be writing.
func (s *Step) pastViewTime() ViewTime {
	v := s.viewTime.Clamped()
	switch {
	case v.Age == 0:
		return ViewTime{Age: 1}
	case v.Span == v.Age:
		return ViewTime{Age: v.Age, Known: v.Known}
	}
	return v
}

// drawnScene returns what the hook's player saw, in their own client's prediction, or nil.
func (s *Step) drawnScene() *DrawnScene {
	if !s.frame.partial || s.slot != 0 || s.w.sceneSource == nil {
		return nil
	}
	return s.w.sceneSource(s.frame.Tick, s.pastViewTime())
}

func (s *Step) wantsPlayer(id ID, team Team, mask Mask) bool {
	switch {
	case id == s.source:
		return false
	case id == s.actor || team.Allied(s.team):
		return mask&Teammates != 0
	}
	return mask&Enemies != 0
}

// eachPlayer visits, in no fixed order, the living players of a mask who may be in an area.
func (s *Step) eachPlayer(area *queryArea, mask Mask, visit func(DrawnPlayer)) {
	if s.alone || mask&(Enemies|Teammates) == 0 {
		return
	}
	viewTime, rewinds := ViewTime{Age: 1}, s.rewinds(mask)
	if rewinds {
		viewTime = s.pastViewTime()
		if scene := s.drawnScene(); scene != nil {
			for _, p := range scene.Players {
				if s.wantsPlayer(p.ID, p.Team, mask) {
					visit(p)
				}
			}
			return
		}
	}
	b := &s.w.broadphase
	try := func(slot int) {
		if who := &b.identities[slot]; who.alive && s.wantsPlayer(who.id, who.team, mask) {
			if figure, ok := s.figureOf(slot, &viewTime, !rewinds && !s.parallel); ok {
				visit(DrawnPlayer{who.id, who.team, figure, who.vehicle})
			}
		}
	}
	if viewTime.extrapolates() { // the broadphase does not cover extrapolated poses
		for slot := range b.identities {
			try(slot)
		}
		return
	}
	for _, team := range b.inUse {
		set := &b.teams[team]
		area.each(&set.boxes, func(item int) { try(int(set.slots[item])) })
	}
}

// figureOf returns a player's pose at a view time, or now. It reads the player themselves only if no worker can be
// changing them.
func (s *Step) figureOf(slot int, viewTime *ViewTime, now bool) (Figure, bool) {
	f := s.frame
	switch {
	case !s.parallel && !f.Players[slot].Alive():
		return Figure{}, false
	case now:
		return f.Players[slot].Figure(), true
	case slot >= len(f.playerHistories): // a prediction has no history
		before := &s.w.previous.Players[slot]
		return before.Figure(), before.Alive()
	}
	older, newer := f.rewoundSamples(slot, s.w.broadphase.identities[slot].life, viewTime)
	if older == nil {
		return Figure{}, false
	}
	return viewTime.Between(older.figure(), newer.figure()), true
}

func (s *Step) wantsEntity(e *Entity, mask Mask) bool {
	switch {
	case e.ID == s.source || s.viewer != nil && e.ID == s.viewer.Vehicle || s.w.shapeOf(e) == nil:
		return false
	case s.w.kinds[e.Kind].Solid:
		return mask&Solids != 0
	}
	return mask&NonSolids != 0
}

// eachEntity visits, in no fixed order, the entities of a mask that may be in an area. The argument of visit is valid
// only during the call.
func (s *Step) eachEntity(area *queryArea, mask Mask, visit func(*Entity)) {
	if s.alone || mask&(Solids|NonSolids) == 0 {
		return
	}
	w, f := s.w, s.frame
	rewinds := s.rewinds(mask)
	viewTime := s.pastViewTime()
	var scene *DrawnScene
	if rewinds {
		scene = s.drawnScene()
	}
	// A client knows the pose of these from its prediction, and of the others from what it drew.
	isCurrent := func(e *Entity) bool { return !w.kinds[e.Kind].Rewound() || w.isPredicted(s.source, s.viewer, e) }
	try := func(index int) {
		e := &f.Entities[index]
		switch {
		case !s.wantsEntity(e, mask) || scene != nil && !isCurrent(e):
		case scene != nil && !w.kinds[e.Kind].Engine && e.Owner != s.source && !scene.hasEntity(e.ID): // as for spawnedAfter
		case !rewinds || f.partial:
			visit(e)
		case e.Owner == s.source || !f.spawnedAfter(e.ID, &viewTime):
			s.scratch.rewound = w.rewoundEntity(s.source, s.viewer, e, &viewTime)
			visit(&s.scratch.rewound)
		}
	}
	if rewinds && viewTime.extrapolates() { // no bounds cover extrapolated poses
		for index := range f.Entities {
			try(index)
		}
	} else {
		s.eachEntityIndex(area, try)
	}
	if scene == nil {
		return
	}
	for i := range scene.Entities {
		if e := &scene.Entities[i]; s.wantsEntity(e, mask) && !e.ID.Provisional() && (f.indexOf(e.ID) < 0 || !isCurrent(e)) {
			visit(e)
		}
	}
}

// eachEntityIndex visits the entities with a shape whose bounds, now or in the ticks that can be rewound to, may be in
// an area.
func (s *Step) eachEntityIndex(area *queryArea, visit func(index int)) {
	w, f := s.w, s.frame
	area.each(&w.nonSolids, func(item int) { visit(w.nonSolidIndices[item]) })
	if area.isRay {
		w.space.EachCrossed(&area.ray, visit)
		return
	}
	// A box finds solids only by their present bounds, so those that have moved lately, or have turrets, are all tried.
	moved := func(id ID) bool {
		return findHistory(f.vehicleHistories, id) != nil || findHistory(f.moverHistories, id) != nil
	}
	w.space.Each(&area.box, func(index int) {
		if e := &f.Entities[index]; !moved(e.ID) && w.turretReachM(e) == 0 {
			visit(index)
		}
	})
	for _, index := range w.armedIndices {
		if e := &f.Entities[index]; !moved(e.ID) && w.turretReachM(e) > 0 {
			visit(index)
		}
	}
	for i := range f.vehicleHistories {
		if index := f.indexOf(f.vehicleHistories[i].id); index >= 0 && w.kinds[f.Entities[index].Kind].Solid {
			visit(index)
		}
	}
	for i := range f.moverHistories {
		if index := f.indexOf(f.moverHistories[i].id); index >= 0 {
			visit(index)
		}
	}
}

// shapeAt returns an entity's hull at its pose, solid or not.
func (w *World) shapeAt(e *Entity) solid.Solid { return solid.Place(w.shapeOf(e), e.Pose()) }
