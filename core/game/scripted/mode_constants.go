package scripted

import (
	"slices"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/script"
	"github.com/salient-net/salient/core/sim"
)

// MaxShown is how many variables a mode may list in SHOWN.
const MaxShown = 16

// ModeTraits are what a mode says of itself in its constants and exports.
type ModeTraits struct {
	// Teams is zero if the host chooses.
	Teams   match.Teams
	Scoring match.Scoring
	// Shown names the variables that clients are shown, and ServerOnly the signals that they do not get.
	Shown, ServerOnly  []string
	RestartAfterWarmup bool
	// Tuning has its exports, which are the settings.
	Tuning *Tuning
}

// DescribeMode reads and checks a mode's constants and exports. An error is script.Errors.
func DescribeMode(s Script) (ModeTraits, error) {
	r := modeConstants{declarer{&compilation{}, &mechanic{Script: s}}}
	points := func(name string, usual int) int {
		return int(r.integer(name, int64(usual), -match.MaxKillPoints, match.MaxKillPoints))
	}
	usual := match.DefaultScoring()
	restart, found := r.constant("RESTART_AFTER_WARMUP", "false", script.KindBool)
	traits := ModeTraits{
		Teams: match.Teams(r.integer("TEAMS", 0, 2, sim.MaxTeams)),
		Scoring: match.Scoring{
			Kill: points("KILL_POINTS", usual.Kill), TeamKill: points("TEAM_KILL_POINTS", usual.TeamKill),
			Suicide: points("SUICIDE_POINTS", usual.Suicide),
		},
		Shown: r.names("SHOWN", "", nil), ServerOnly: r.names("SERVER_ONLY", "", nil),
		RestartAfterWarmup: !found || restart.Bool(),
	}
	if r.flag("FREE_FOR_ALL") {
		if traits.Teams != 0 {
			r.errorf("TEAMS", "a mode with FREE_FOR_ALL has no teams; remove one of the two")
		}
		traits.Teams = match.FreeForAll
	}
	r.checkShown(traits.Shown)
	r.checkSignals(traits.ServerOnly)
	tuning, err := NewTuning(s.Script)
	r.report(err)
	traits.Tuning = tuning
	if r.errors != nil {
		return traits, r.errors
	}
	return traits, nil
}

// modeConstants reads the constants of one mode, in the way that a mechanic's are read.
type modeConstants struct{ declarer }

func (r *modeConstants) checkShown(shown []string) {
	if len(shown) > MaxShown {
		r.errorf("SHOWN", "SHOWN has %d variables, and the limit is %d; put some together in an array or a dictionary", len(shown), MaxShown)
		return
	}
	variables := slices.Concat(r.m.State(), r.m.Exports())
	var known []string
	for _, v := range variables {
		known = append(known, v.Name)
	}
	for _, name := range shown {
		switch i := slices.Index(known, name); {
		case i < 0:
			r.errorf("SHOWN", "SHOWN has %q, which is not a variable of this script%s", name, script.Suggest(name, known))
		case !CanBeSent(variables[i].Type):
			r.errorf(name, "%s is in SHOWN, but clients cannot be sent %s; show its numbers, text or vectors", name, variables[i].Type)
		}
	}
}

func (r *modeConstants) checkSignals(serverOnly []string) {
	var known []string
	for _, signal := range r.m.Signals() {
		known = append(known, signal.Name)
		for _, p := range signal.Params {
			if !CanBeSent(p.Type) && !slices.Contains(serverOnly, signal.Name) {
				r.errorf(signal.Name, `clients cannot be sent %s; to keep this signal on the server, write const SERVER_ONLY := [&"%s"]`, p.Type, signal.Name)
			}
		}
	}
	for _, name := range serverOnly {
		if !slices.Contains(known, name) {
			r.errorf("SERVER_ONLY", "SERVER_ONLY has %q, which is not a signal of this script%s", name, script.Suggest(name, known))
		}
	}
}

// CanBeSent reports whether clients can be sent values of a type. What a Variant holds is checked when it is sent.
func CanBeSent(t *script.Type) bool {
	switch {
	case t == nil:
		return true
	case t.Kind == script.KindHandle:
		return t.Name != placeClass
	case t.Kind.IsList() || t.Kind == script.KindDictionary:
		return CanBeSent(t.Key) && CanBeSent(t.Elem)
	}
	return t.Kind <= script.KindStringName || t.Kind == script.KindVariant
}
