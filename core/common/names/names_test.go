package names

import (
	"slices"
	"strings"
	"testing"
)

func TestNormalizeDropsWhatCannotBeSeen(t *testing.T) {
	for typed, want := range map[string]string{
		"Ann ": "Ann", " Ann": "Ann", "Ann\u00a0": "Ann", "An\u200bn": "Ann", "An\u200dn": "Ann", "Ann\u3164": "Ann",
		"A\u00adnn": "Ann", "Ann\ufe0f": "Ann", "Ann\u2800": "Ann", "\ufeffAnn": "Ann", "Ann\U000e0041": "Ann", "\u0301Ann": "Ann",
		"Ан\u200dна": "Анна", "Ann \u200b \u3000Lee": "Ann Lee", "Jose\u0301": "José", "Jose\u200b\u0301": "José",
		"x" + strings.Repeat("\u0316", 40): "x" + strings.Repeat("\u0316", maxMarks),
	} {
		if got, err := Normalize(typed); got != want || err != nil {
			t.Errorf("%+q became %+q, %v; want %+q", typed, got, err, want)
		}
	}
}

func TestNormalizeKeepsNamesThatPeopleHave(t *testing.T) {
	for _, name := range []string{
		"Ann Lee", "D´Angelo", "[TAG] x_X", "迈克尔·乔丹", "ㅋㅋ", "Ann \u2764\ufe0f", "👨\u200d👩\u200d👧", "🏳\ufe0f\u200d🌈",
		"علی\u200cرضا", "ශ්\u200dරී", "น้ำ", "Nguyễn", `¯\_(ツ)_/¯`,
	} {
		if got, err := Normalize(name); got != name || err != nil {
			t.Errorf("%+q became %+q, %v", name, got, err)
		}
	}
}

func TestThirtyTwoCharactersFitInAnyScript(t *testing.T) {
	for _, character := range []string{"n", "é", "e\u0301", "я", "ש", "语", "한", "\u1112\u1161\u11ab", "कि", "กี", "𞤀", "😀"} {
		if _, err := Normalize(strings.Repeat(character, MaxCharacters)); err != nil {
			t.Errorf("32 of %+q: %v", character, err)
		}
		if _, err := Normalize(strings.Repeat(character, MaxCharacters+1)); err == nil || !strings.Contains(err.Error(), "33 characters") {
			t.Errorf("33 of %+q: %v", character, err)
		}
	}
}

func TestARefusalNamesItsCause(t *testing.T) {
	for name, want := range map[string]string{
		"": "empty", " ": "empty", "\u3164": "empty", "\u200b": "empty", "\u2800\uffa0": "empty", "\u0301": "empty",
		"A\nB": "cannot be shown", "\u202eAnn": "cannot be shown", "\xff": "cannot be shown",
		strings.Repeat("👨\u200d👩\u200d👧", 11): "198 bytes", strings.Repeat(" ", 1000) + "A": "1001 bytes",
	} {
		if _, err := Normalize(name); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%+.40q: %v; want %q", name, err, want)
		}
	}
}

func TestWhichNamesLookAlike(t *testing.T) {
	for _, pair := range [][2]string{
		{"Ann", "ann"}, {"Ann", "Ann\u00a0"}, {"Ann", "\u0410nn"}, {"ann", "\u0391NN"}, {"Ann", "Ａｎｎ"}, {"Ann", "𝐀𝐧𝐧"},
		{"Ian", "lan"}, {"Ian", "ian"}, {"Bill", "Bi11"}, {"Bob", "B0b"}, {"Tom", "Torn"}, {"TOM", "\u0422\u041e\u041c"}, {"Нина", "нина"},
		{"Vic", "\u03bdi\u03f2"}, {"José", "Jose\u0301\u0301"}, {"Kim", "Ki\u0307m"}, {"\u2764", "\u2764\ufe0f"}, {"Straße", "STRASSE"},
	} {
		if !Alike(pair[0], pair[1]) {
			t.Errorf("%+q are told apart", pair)
		}
	}
	for _, pair := range [][2]string{{"Ann", "Anna"}, {"Ann", "Ann (2)"}, {"ian", "lan"}, {"Jose", "José"}, {"कि", "की"}, {"Bot 1", "Bot 7"}, {"😀", "😁"}} {
		if Alike(pair[0], pair[1]) {
			t.Errorf("%+q are taken for each other", pair)
		}
	}
}

func TestRepairAcceptsAnything(t *testing.T) {
	for _, c := range [][2]string{
		{Repair("\u3164"), "Player"}, {Repair("A\x00n\xffn "), "Ann"}, {Repair(strings.Repeat("语", 400)), strings.Repeat("语", 32)},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}

func TestANameThatIsTakenGetsTheLowestFreeNumber(t *testing.T) {
	long := strings.Repeat("कि", MaxCharacters)
	taken := []Key{KeyOf("Ann"), KeyOf("ANN (2)"), KeyOf("Ann (4)"), KeyOf("Bob (3)"), KeyOf(long), KeyOf("Ian"), KeyOf("Ian (1O)")}
	for range 8 {
		taken = append(taken, KeyOf(Unique("Ian", taken)))
	}
	for name, want := range map[string]string{"Bob": "Bob", "\u0410nn": "\u0410nn (3)", long: strings.Repeat("कि", 28) + " (2)", "lan": "lan (11)"} {
		if got := Unique(name, taken); got != want {
			t.Errorf("%+q became %+q, want %+q", name, got, want)
		}
	}
}

func FuzzEveryResultIsANormalizedName(f *testing.F) {
	for _, seed := range []string{"Ann ", "\u3164", "e\u200b\u0301", "👨\u200d\u200d👩\u200d", "x\u0344\u0344\u0344", strings.Repeat("ab ", 20), strings.Repeat("\u1161", 64)} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		repaired := Repair(typed)
		var taken []Key
		for range 3 {
			name := Unique(repaired, taken)
			if again, err := Normalize(name); again != name || err != nil {
				t.Fatalf("%+q gave %+q, which normalizes to %+q, %v", typed, name, again, err)
			}
			if slices.ContainsFunc(taken, KeyOf(name).Alike) {
				t.Fatalf("%+q gave %+q, which looks like an earlier one", typed, name)
			}
			taken = append(taken, KeyOf(name))
		}
		if name, err := Normalize(typed); err == nil && name != repaired {
			t.Fatalf("%+q normalizes to %+q, and is repaired to %+q", typed, name, repaired)
		}
	})
}
