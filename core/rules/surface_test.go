package rules

import "testing"

func TestAMaterialsNameChoosesItsSurface(t *testing.T) {
	r, err := Parse("", []byte("version = 2\n[surfaces.ice]\nwords = [\"snow\", \"glace\"]\n[surfaces.wet_tile]\n[surfaces.wood2]"))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"wood": "wood", "OldWoodFloor": "wood", "planks_2": "wood", "WOOD.001": "wood", "door_metal": "metal", "glass": "glass",
		"sandbags": "sand", "Snow": "ice", "Wet_Tile": "wet_tile", "catalogue": "stone", "": "stone", "Material.003": "stone",
		"WetTile.001": "wet_tile", "metal wet tiles": "wet_tile", "wet_metal_tile": "metal", "Wood2.001": "wood2", "wood_20": "wood",
	} {
		if got := r.Surfaces[r.SurfaceNamed(name)].Name; got != want {
			t.Errorf("%q is %s, and should be %s", name, got, want)
		}
	}
}

func TestVersion1FilesGainNothingThatChangesPlay(t *testing.T) {
	r, err := Parse("", nil)
	if err != nil {
		t.Fatal(err)
	}
	if r.Body.LeanM != 0 || r.Interest.GunfireM != 0 || r.Match.KillCamS != 0 {
		t.Errorf("%+v %+v %+v", r.Body, r.Interest, r.Match)
	}
	for _, w := range r.Weapons {
		if w.Pellets != 1 || w.BurstRounds != 1 || w.KnockbackMps != 0 || w.MuzzleSpeedMps != 0 || w.PenetrationM != 0 || w.EndlessAmmo {
			t.Errorf("%+v", w)
		}
	}
	for _, p := range r.Projectiles {
		if p.KnockbackMps != 0 || p.SmokeM != 0 {
			t.Errorf("%+v", p)
		}
	}
}
