package rules

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
)

var validName = regexp.MustCompile(`^[a-z0-9_]{1,32}$`)

// Validate names the first thing that is wrong.
func (r Rules) Validate() error {
	if err := r.checkValues(); err != nil {
		return err
	}
	return r.checkSize()
}

func (r Rules) checkValues() error {
	for _, check := range []func() error{textfile.FieldOf(&r).Check, r.checkNames, r.checkBody, r.checkWeapons, r.checkVehicles, r.checkSurfaces, r.checkReferences} {
		if err := check(); err != nil {
			return err
		}
	}
	return nil
}

func (r *Rules) checkSize() error {
	if size := len(r.ShortTOML()); size > MaxBytes {
		return textfile.Errorf("", "the rules take %d bytes to send; the limit is %d", size, MaxBytes)
	}
	return nil
}

func (r *Rules) checkNames() error {
	for _, list := range textfile.FieldOf(r).Children() {
		if !list.IsNamedList() {
			continue
		}
		names := list.Names()
		for i, name := range names {
			if !validName.MatchString(name) || slices.Contains(names[:i], name) {
				return textfile.Errorf(fmt.Sprintf("%s.%.64s", list.Key, name), "needs a name of its own, from 1 to 32 of a to z, 0 to 9 and _")
			}
		}
	}
	return nil
}

func (r *Rules) checkBody() error {
	if m := r.Movement; m.LethalFallMps <= m.SafeFallMps {
		return textfile.Errorf("movement.lethal_fall_mps", "is %v, and must exceed safe_fall_mps, which is %v", m.LethalFallMps, m.SafeFallMps)
	}
	// The lowest stance must leave room to step up, or a player could not follow a slope.
	const leastStepM = 0.15
	lower := r.Body.RadiusM + r.Body.RadiusM + leastStepM
	what := "twice body.radius_m plus 0.15"
	for i, s := range []Stance{r.Prone, r.Crouch, r.Stand} {
		name := [...]string{"prone", "crouch", "stand"}[i]
		switch {
		case s.HeightM < lower:
			return textfile.Errorf(name+".height_m", "is %v, and must be at least %s", s.HeightM, what)
		case s.EyeHeightM > s.HeightM-0.1:
			return textfile.Errorf(name+".eye_height_m", "is %v, and must be at least 0.1 under height_m", s.EyeHeightM)
		}
		for j, box := range s.Hitboxes {
			if !slices.Contains(Zones(), box.Zone) {
				return textfile.Errorf(fmt.Sprintf("%s.hitboxes[%d].zone", name, j), "is %.40q, and must be one of %s", box.Zone, strings.Join(Zones(), ", "))
			}
		}
		lower, what = s.HeightM+0.02, "0.02 over "+name+".height_m"
	}
	return nil
}

// A reference is a key whose value is the name of an entry of a list.
type reference struct{ key, name, list string }

func (r *Rules) references() []reference {
	var all []reference
	for _, w := range r.Weapons {
		if w.Launches != "" {
			all = append(all, reference{"weapons." + w.Name + ".launches", w.Launches, "projectiles"})
		}
		if w.Builds != "" {
			all = append(all, reference{"weapons." + w.Name + ".builds", w.Builds, "buildables"})
		}
	}
	for _, l := range r.Loadouts {
		for i, name := range l.Weapons {
			all = append(all, reference{fmt.Sprintf("loadouts.%s.weapons[%d]", l.Name, i), name, "weapons"})
		}
	}
	for _, v := range r.Vehicles {
		all = append(all, v.references()...)
	}
	return all
}

func (r *Rules) checkReferences() error {
	for _, use := range r.references() {
		if names := child(r, use.list).Names(); !slices.Contains(names, use.name) {
			return unknownEntry(use.key, use.name, use.list, names)
		}
	}
	return nil
}

func unknownEntry(key, name, list string, names []string) error {
	if len(names) == 0 {
		return textfile.Errorf(key, "is %.40q, and the rules have no %s", name, list)
	}
	return textfile.Errorf(key, "is %.40q, and must be one of the %s: %s", name, list, strings.Join(names, ", "))
}
