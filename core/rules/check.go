package rules

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/internal/physics/solid"
)

const maxNameBytes = 32

// Validate names the first thing that is wrong.
func (r Rules) Validate() error {
	if err := r.check(); err != nil {
		return err
	}
	return nil
}

func (r *Rules) check() *flaw {
	if err := checkValue(reflect.ValueOf(*r), "", ""); err != nil {
		return err
	}
	for _, check := range []func() *flaw{r.checkBody, r.checkWeapons, r.checkVehicles, r.checkReferences} {
		if err := check(); err != nil {
			return err
		}
	}
	if size := len(r.TOML()); size > MaxBytes {
		return fault("", "the rules take %d bytes to send; the limit is %d", size, MaxBytes)
	}
	return nil
}

// checkValue holds a value to its tags.
func checkValue(v reflect.Value, path string, tag reflect.StructTag) *flaw {
	switch {
	case v.Type() == pointType:
		for i := range 3 {
			if err := checkValue(v.Field(i), fmt.Sprintf("%s[%d]", path, i), tag); err != nil {
				return err
			}
		}
	case v.Kind() == reflect.Struct:
		for field, value := range v.Fields() {
			if key := field.Tag.Get("toml"); key != "" {
				if err := checkValue(value, textfile.Join(path, key), field.Tag); err != nil {
					return err
				}
			}
		}
	case v.Kind() == reflect.Slice:
		return checkList(v, path, tag)
	case v.CanInt() || v.CanFloat():
		if span, ok := within(v.Convert(reflect.TypeFor[float64]()).Float(), tag.Get("range")); !ok {
			return fault(path, "is %v, and must be %s", v, span)
		}
	}
	return nil
}

func checkList(list reflect.Value, path string, tag reflect.StructTag) *flaw {
	if span, ok := within(float64(list.Len()), tag.Get("count")); !ok {
		return fault(path, "has %d entries, and must have %s", list.Len(), span)
	}
	var names []string
	for i := range list.Len() {
		item := fmt.Sprintf("%s[%d]", path, i)
		if named(list.Type()) {
			name := nameOf(list.Index(i)).String()
			item = textfile.Join(path, fmt.Sprintf("%.64s", name))
			if name == "" || len(name) > maxNameBytes || strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_") != "" || slices.Contains(names, name) {
				return fault(item, "needs a name of its own, from 1 to %d of a to z, 0 to 9 and _", maxNameBytes)
			}
			names = append(names, name)
		}
		if err := checkValue(list.Index(i), item, tag); err != nil {
			return err
		}
	}
	return nil
}

// within is false for every value if a field lacks its tag, so that the defaults fail at once.
func within(value float64, limits string) (span string, ok bool) {
	lowText, highText, _ := strings.Cut(limits, ",")
	low, lowErr := strconv.ParseFloat(lowText, 32)
	high, highErr := strconv.ParseFloat(highText, 32)
	return "from " + lowText + " to " + highText, lowErr == nil && highErr == nil && value >= low && value <= high
}

func (r *Rules) checkBody() *flaw {
	if m := r.Movement; m.LethalFallMps <= m.SafeFallMps {
		return fault("movement.lethal_fall_mps", "is %v, and must exceed safe_fall_mps, which is %v", m.LethalFallMps, m.SafeFallMps)
	}
	// The legs need some room to lift, or they could not follow a slope.
	const leastStepM = 0.15
	lower := r.Body.RadiusM + r.Body.RadiusM + leastStepM
	what := "twice body.radius_m plus 0.15"
	for i, s := range []Stance{r.Prone, r.Crouch, r.Stand} {
		name := [...]string{"prone", "crouch", "stand"}[i]
		switch {
		case s.HeightM < lower:
			return fault(name+".height_m", "is %v, and must be at least %s", s.HeightM, what)
		case s.EyeHeightM > s.HeightM-0.1:
			return fault(name+".eye_height_m", "is %v, and must be at least 0.1 under height_m", s.EyeHeightM)
		}
		for j, box := range s.Hitboxes {
			if !slices.Contains(Zones(), box.Zone) {
				return fault(fmt.Sprintf("%s.hitboxes[%d].zone", name, j), "is %.40q, and must be one of %s", box.Zone, strings.Join(Zones(), ", "))
			}
		}
		lower, what = s.HeightM+0.02, "0.02 over "+name+".height_m"
	}
	return nil
}

func (r *Rules) checkWeapons() *flaw {
	for _, w := range r.Weapons {
		switch path := "weapons." + w.Name; {
		case w.Launches != "" && w.Builds != "":
			return fault(path+".builds", "cannot be set along with launches")
		case w.FalloffEndM < w.FalloffStartM:
			return fault(path+".falloff_end_m", "is %v, and must be at least falloff_start_m, which is %v", w.FalloffEndM, w.FalloffStartM)
		}
	}
	return nil
}

func (r *Rules) checkVehicles() *flaw {
	for _, v := range r.Vehicles {
		if _, err := solid.NewHull(v.Hull); err != nil {
			return fault("vehicles."+v.Name+".hull", "%v", err)
		}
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
		all = append(all, reference{"vehicles." + v.Name + ".explodes_as", v.ExplodesAs, "projectiles"})
	}
	return all
}

func (r *Rules) checkReferences() *flaw {
	_, lists := r.lists()
	for _, use := range r.references() {
		if names := namesOf(lists[use.list]); !slices.Contains(names, use.name) {
			return unknownEntry(use.key, use.name, use.list, names)
		}
	}
	return nil
}

func unknownEntry(key, name, list string, names []string) *flaw {
	if len(names) == 0 {
		return fault(key, "is %.40q, and the rules have no %s", name, list)
	}
	return fault(key, "is %.40q, and must be one of the %s: %s", name, list, strings.Join(names, ", "))
}
