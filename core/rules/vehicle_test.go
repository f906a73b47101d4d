package rules_test

import (
	"strings"
	"testing"

	"github.com/salient-net/salient/core/rules"
)

func TestAFaultInAVehicleOrATurretNamesItsKey(t *testing.T) {
	const jeep = "version = 2\n[vehicles.jeep]\n"
	const turret = "[[vehicles.jeep.turrets]]\narc_deg = 90\ntraverse_dps = 30\nelevate_dps = 30\n"
	const rifle = "guns = [{ weapon = 'rifle' }]\n"
	const three = "guns = [{ weapon = 'rifle' }, { weapon = 'grenade' }, { weapon = 'shotgun' }]\n"
	for document, want := range map[string]string{
		jeep + "wheels = []":                                                  "vehicles.jeep.wheels has 0 entries, and must have from 3 to 8 unless the vehicle is fixed",
		jeep + "fixed = true\ntracked = true":                                 "vehicles.jeep.tracked cannot be set along with fixed",
		jeep + "enclosed_seats = [0, 4]":                                      "my.toml:3: vehicles.jeep.enclosed_seats[1] is 4, and must be from 0 to 3",
		jeep + "[[vehicles.jeep.turrets]]\n" + rifle:                          "vehicles.jeep.turrets[0].arc_deg is 0, and must be from 1 to 360",
		jeep + turret:                                                         "vehicles.jeep.turrets[0].guns has 0 entries",
		jeep + turret + rifle + "seat = 4":                                    "my.toml:8: vehicles.jeep.turrets[0].seat is 4, and must be from 0 to 3",
		jeep + turret + rifle + turret + rifle:                                "vehicles.jeep.turrets[1].seat is 0, as for another turret",
		jeep + turret + rifle + "down_deg = -45":                              "vehicles.jeep.turrets[0].up_deg is 0, which is lower than the 45",
		jeep + turret + rifle + "hull = [[0, 0, 0]]":                          "vehicles.jeep.turrets[0].hull must surround the origin",
		jeep + turret + three + turret + three + "seat = 1":                   "vehicles.jeep.turrets have 6 guns together; the limit is 4",
		jeep + turret + "guns = [{ weapon = 'laser' }]":                       `vehicles.jeep.turrets[0].guns[0].weapon is "laser", and must be one of the weapons`,
		jeep + turret + "guns = [{ weapon = 'sandbags' }]":                    "nothing can be built from a seat",
		jeep + turret + "guns = [{ weapon = 'rifle' }, { weapon = 'rifle' }]": `guns[1].weapon is "rifle" again`,
		jeep + turret + "guns = [{ weapon = 'rifle', muzzle = [0, 0, 1] }]":   "guns[0].muzzle is behind the pivot",
	} {
		if _, err := rules.Parse("my.toml", []byte(document)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}
