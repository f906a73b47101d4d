package mode_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/game"
	"github.com/salient-net/salient/core/rules"
	"github.com/salient-net/salient/server/mode"
)

func TestALimitThatWasSetForARemovedLoadoutIsRefused(t *testing.T) {
	_, m := warfare(t, "a")
	r, err := rules.Parse("", []byte("version = 2\n[loadouts.medic]\n[loadouts.gunner]"))
	must(t, err)
	world, err := game.NewWorld(m.World.Level(), r, 1)
	must(t, err)
	for role, refused := range map[string]bool{"medic": false, "gunner": false, "sniper": true, "assault": true} {
		settings := mode.DefaultSettings()
		settings.RoleLimits[role] = 2
		_, err := mode.Builtin()[1].New(world, settings)
		if refused != (err != nil) || refused && (!strings.Contains(err.Error(), "role_limits."+role) || !strings.Contains(err.Error(), "medic, gunner")) {
			t.Errorf("with a limit for %s: %v", role, err)
		}
	}
}
