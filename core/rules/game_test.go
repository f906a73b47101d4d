package rules

import "testing"

func TestAGamesRulesAreWrittenForPeopleAndLoseNoBit(t *testing.T) {
	type dash struct {
		Speed   float64   `toml:"speed"`
		Third   float64   `toml:"third"`
		Huge    float64   `toml:"huge"`
		Charges int       `toml:"charges"`
		Weights []float64 `toml:"weights"`
	}
	type glide struct {
		Name string `toml:"name"`
	}
	want := dash{Speed: 16, Third: 1.0 / 3, Huge: 1e300, Charges: 2, Weights: []float64{0.5, 1000}}
	bound, err := Default().Bind([]Table{{"dash", &want}, {"glide", &glide{"slow"}}})
	if err != nil {
		t.Fatal(err)
	}
	text := bound.Game.TOML()
	const readable = "[game.dash]\nspeed = 16.0\nthird = 0.3333333333333333\nhuge = 1e+300\ncharges = 2\nweights = [0.5, 1000.0]\n" +
		"\n[game.glide]\nname = \"slow\"\n"
	if string(text) != readable {
		t.Fatalf("got:\n%s", text)
	}
	read, err := Parse("rules.toml", text)
	if err != nil {
		t.Fatal(err)
	}
	read, err = read.Bind([]Table{{"dash", &dash{}}, {"glide", &glide{}}})
	if err != nil || !read.Game.Equal(bound.Game) {
		t.Errorf("read back with %v as:\n%s", err, read.Game.TOML())
	}
}
