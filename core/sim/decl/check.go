package decl

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"
	"unicode"
)

// The limits of a Variant.
const (
	minSizeM     = 0.02
	maxSizeM     = 64
	maxLifetimeS = 86400
)

// maxSteps is how many steps of its Precision a field's range may have, so that they fit 31 bits.
const maxSteps = 1 << 30

// EngineButtons returns the names of the engine's own buttons, by their bits.
func EngineButtons() []string {
	return []string{"fire", "jump", "sprint", "reload", "crouch", "prone", "aim", "use", "lean_left", "lean_right", "switch_seat"}
}

// godotActions has the names that the addon's other input actions take, after their prefix salient_.
const godotActions = `move_forward move_back move_left move_right look_up look_down look_left look_right
	next_weapon previous_weapon next_loadout weapon_1 weapon_2 weapon_3 weapon_4 weapon_5 weapon_6`

// Check names the first thing that keeps the declaration from working.
func (g *Game) Check() error {
	err := cmp.Or(
		checkGameName(g.Name),
		g.Player.check("the state of a player", PlayerWords),
		g.Match.check("the state of the match", MatchWords),
		g.checkMatchAudiences(),
		g.checkInputs(),
		g.checkEvents(),
		g.checkKinds(),
		g.checkRules(),
	)
	if err == nil && len(g.JSON()) > MaxBytes {
		err = fmt.Errorf("the declaration takes %d bytes; the limit is %d", len(g.JSON()), MaxBytes)
	}
	if err != nil {
		return fmt.Errorf("the game %.64q: %w", g.Name, err)
	}
	return nil
}

func checkGameName(name string) error {
	if name == "" || len(name) > MaxNameBytes || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) || r == unicode.ReplacementChar }) {
		return fmt.Errorf("its name must have from 1 to %d bytes of printable text", MaxNameBytes)
	}
	return nil
}

// CheckName refuses a name that could not be an identifier in GDScript. The error starts with what.
func CheckName(what, name string) error {
	valid := name != "" && len(name) <= MaxNameBytes
	for at, r := range name {
		valid = valid && (r == '_' || unicode.IsLetter(r) || at > 0 && (unicode.IsDigit(r) || unicode.IsMark(r)))
	}
	if !valid {
		return fmt.Errorf("%s %.80q needs a name of letters, digits and _, of at most %d bytes, that starts with no digit", what, name, MaxNameBytes)
	}
	return nil
}

// A nameSet finds the names that are declared twice.
type nameSet map[string]bool

func (s nameSet) add(what, group, name string) error {
	err := CheckName(what, name)
	if group != "" {
		err = cmp.Or(err, CheckName("the group", group))
	}
	if err == nil && s[path(group, name)] {
		err = fmt.Errorf("%s %q is declared twice, or is a name of the engine's", what, path(group, name))
	}
	s[path(group, name)] = true
	return err
}

func checkCount(what string, count, limit int) error {
	if count > limit {
		return fmt.Errorf("it has %d %s; the limit is %d", count, what, limit)
	}
	return nil
}

func (l *Layout) check(what string, maxWords int) error {
	names, end := nameSet{}, 0
	for i := range l.Fields {
		f := &l.Fields[i]
		if err := names.add("the field", f.Group, f.Name); err != nil {
			return fmt.Errorf("%s: %w", what, err)
		}
		if err := f.check(end, maxWords); err != nil {
			return fmt.Errorf("%s: the field %q %w", what, f.Path(), err)
		}
		end = f.Offset + f.Bytes()
	}
	if l.Words() > maxWords || end > 4*l.Words() {
		return fmt.Errorf("%s has %d initial words for %d bytes of fields", what, l.Words(), end)
	}
	return nil
}

// check takes the offset at which the previous field ends.
func (f *Field) check(from, maxWords int) error {
	limit := 4 * maxWords
	switch span := f.Max - f.Min; {
	case f.Type == 0 || f.Type >= typeCount:
		return errors.New("has an unknown type")
	case f.Length < 0 || f.Offset < from || f.Offset%min(f.Type.PartBytes(), 4) != 0:
		return errors.New("overlaps another, or is not aligned")
	case f.Length > limit || f.Offset > limit || f.Offset+f.Bytes() > limit:
		return fmt.Errorf("does not fit: it would end at byte %d, and there are %d in all", f.Offset+f.Bytes(), limit)
	case f.Audience > Shown:
		return errors.New("has an audience that only an event can have")
	case !(span >= 0) || math.IsInf(span, 0):
		return fmt.Errorf("has the range %v to %v; give the lower number first", f.Min, f.Max)
	case f.HasRange() && (f.Type == Bool || f.Type == Angle || f.Type == ID || f.Type == Name):
		return errors.New("has a range, and is no number")
	case f.HasRange() && !f.Type.IsFloat() && (f.Min != math.Floor(f.Min) || f.Max != math.Floor(f.Max) || span > maxSteps || math.Abs(f.Min) > 1<<53):
		return fmt.Errorf("has the range %v to %v; a whole number needs whole ones, at most %d apart", f.Min, f.Max, maxSteps)
	case f.Precision != 0 && !f.Type.IsFloat():
		return errors.New("has a precision, and is no float")
	case !(f.Precision >= 0) || math.IsInf(f.Precision, 0) || f.Precision > 0 && span/f.Precision > maxSteps:
		return fmt.Errorf("has the precision %v; it must be positive, and divide the range into at most %d steps", f.Precision, maxSteps)
	}
	return nil
}

func (g *Game) checkMatchAudiences() error {
	for i := range g.Match.Fields {
		if f := &g.Match.Fields[i]; f.Audience == Owner || f.Audience == Team {
			return fmt.Errorf("the state of the match: the field %q is for an owner or a team, and the match has neither; make it shown, or the server's", f.Path())
		}
	}
	return nil
}

func (g *Game) checkInputs() error {
	err := cmp.Or(checkCount("buttons", len(g.Buttons), MaxButtons), checkCount("axes", len(g.Axes), MaxAxes))
	names := nameSet{}
	for _, name := range append(EngineButtons(), strings.Fields(godotActions)...) {
		names[name] = true
	}
	for _, axis := range g.Axes {
		names[axis.Name+"_negative"] = true
		names[axis.Name+"_positive"] = true
	}
	for _, button := range g.Buttons {
		err = cmp.Or(err, names.add("the button", "", button.Name))
	}
	for _, axis := range g.Axes {
		err = cmp.Or(err, names.add("the axis", "", axis.Name))
	}
	return err
}

func (g *Game) checkEvents() error {
	err := checkCount("events", len(g.Events), MaxEvents)
	names := nameSet{}
	for i := range g.Events {
		e := &g.Events[i]
		err = cmp.Or(err, names.add("the event", e.Group, e.Name), e.Arguments.check(fmt.Sprintf("the arguments of the event %q", e.Path()), EventWords))
		switch {
		case err != nil:
		case e.Audience > Everyone:
			err = fmt.Errorf("the event %q has an unknown audience", e.Path())
		case e.Predicted && e.Audience == Server:
			err = fmt.Errorf("the event %q is for the server alone, so it cannot be predicted", e.Path())
		}
	}
	return err
}

func (g *Game) checkRules() error {
	for i := range g.Rules {
		if r := &g.Rules[i]; !slices.Contains([]Type{Bool, Int64, Float64, Vec3, Name}, r.Type) {
			return fmt.Errorf("the rule %.80q has a type that no rule can have", r.Path())
		}
	}
	return nil
}

func (g *Game) checkKinds() error {
	engine := EngineKinds()
	if len(g.Kinds) < len(engine) || g.Kinds[0].Exists() {
		return errors.New("it lacks the engine's kinds of entity")
	}
	err := checkCount("kinds of entity, with the engine's", len(g.Kinds)-1, MaxKinds-1)
	names := nameSet{}
	for number := range g.Kinds {
		switch k := &g.Kinds[number]; {
		case number < len(engine) && engine[number].Exists():
			err = cmp.Or(err, names.add("the kind", "", k.Name))
			if !reflect.DeepEqual(*k, engine[number]) {
				err = cmp.Or(err, fmt.Errorf("kind %d is not the engine's %s", number, engine[number].Name))
			}
		case number >= len(engine) || !reflect.DeepEqual(*k, Kind{}):
			err = cmp.Or(err, names.add("the kind", "", k.Name), k.check())
		}
	}
	return err
}

func (k *Kind) check() error {
	problem := ""
	switch {
	case k.Engine || k.Motion > Ballistic || k.Visibility > ServerOnly || k.Prediction > WhenNear:
		problem = "has a trait that is unknown, or for the engine alone"
	case k.Solid && k.Motion == Ballistic:
		problem = "is solid, so it cannot be ballistic"
	case k.Solid && k.Motion == Kinematic && k.Prediction != WhenNear:
		problem = "is solid and moves, so it must be predicted WhenNear, or those who touch it would be corrected"
	case k.Solid && k.Visibility >= TeamOnly:
		problem = "is solid, so it cannot be hidden from those who would walk into it"
	case k.Visibility == ServerOnly && k.Prediction != Unpredicted:
		problem = "is for the server alone, so it cannot be predicted"
	case len(k.Variants) > MaxVariants:
		problem = fmt.Sprintf("has %d variants; the limit is %d", len(k.Variants), MaxVariants)
	}
	if problem != "" {
		return fmt.Errorf("the kind %q %s", k.Name, problem)
	}
	for i := range k.Variants {
		if err := k.Variants[i].check(); err != nil {
			return fmt.Errorf("the kind %q: variant %d, %.64q, %w", k.Name, i, k.Variants[i].Name, err)
		}
	}
	return k.State.check(fmt.Sprintf("the state of the kind %q", k.Name), EntityWords)
}

func (v *Variant) check() error {
	outside := func(low, high float32, values ...float32) bool {
		return slices.ContainsFunc(values, func(value float32) bool { return !(value >= low && value <= high) })
	}
	switch {
	case len(v.Name) > MaxNameBytes:
		return fmt.Errorf("has a name of more than %d bytes", MaxNameBytes)
	case outside(minSizeM, maxSizeM, v.SizeM.X, v.SizeM.Y, v.SizeM.Z):
		return fmt.Errorf("has the SizeM %v; each side must be from %v to %v", v.SizeM, minSizeM, maxSizeM)
	case v.Health < 0 || v.Health > math.MaxUint16:
		return fmt.Errorf("has the Health %d, which must be from 0 to %d", v.Health, math.MaxUint16)
	case outside(0, maxLifetimeS, v.LifetimeS):
		return fmt.Errorf("has the LifetimeS %v, which must be from 0 to %d", v.LifetimeS, maxLifetimeS)
	case outside(0, 1, v.Bounce, v.Slide):
		return errors.New("has a Bounce or a Slide that is not from 0 to 1")
	}
	return nil
}
