package mode_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/match"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/mode"
)

func TestALimitThatWasSetForARemovedLoadoutIsRefused(t *testing.T) {
	r, err := rules.Parse("", []byte("version = 2\n[loadouts.medic]\n[loadouts.gunner]"))
	must(t, err)
	for role, refused := range map[string]bool{"medic": false, "gunner": false, "sniper": true, "assault": true} {
		settings := mode.DefaultSettings()
		own := mode.DefaultWarfareSettings()
		own.RoleLimits[role] = 2
		settings.Own = own
		_, err := mode.Builtin()[1].Prepare(settings, &r)
		if refused != (err != nil) || refused && (!strings.Contains(err.Error(), "role_limits."+role) || !strings.Contains(err.Error(), "medic, gunner")) {
			t.Errorf("with a limit for %s: %v", role, err)
		}
	}
}

func TestClientsAreToldTheRoleLimits(t *testing.T) {
	w, m := warfare(t, "hill")
	m.State.Holds = nil
	w.Tick(m)
	told := ""
	for _, c := range m.Commands {
		if c.Name == match.RoleLimitsMessage {
			told = string(c.Data)
		}
	}
	if told != "[-1,-1,1,1,1,-1]" {
		t.Errorf("the limits are told as %q", told)
	}
}
