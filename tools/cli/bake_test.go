package cli

import (
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/level"
)

const field = "v -200 0 -200\nv -200 0 200\nv 200 0 200\nv 200 0 -200\nf 1 2 3 4\nf 3 2 1\nf 1 1 2\n"

func bakeAndLoad(t *testing.T, name, text string) (l *level.Level, summary string) {
	t.Helper()
	inFolderWith(t, map[string]string{name: text, "my map.smap": "old"})
	status, summary, stderr := salient("bake", name, "-o", "my map.smap", "--scale", "0.1")
	file, err := os.ReadFile("my map.smap")
	if status != 0 || err != nil {
		t.Fatal(stderr, err)
	}
	if l, err = level.Decode(file); err != nil {
		t.Fatal(err)
	}
	if entries, _ := os.ReadDir("."); len(entries) != 2 {
		t.Errorf("the folder holds %v", entries)
	}
	return l, summary
}

func TestBakeFindsSpawnsAndSummarizes(t *testing.T) {
	l, summary := bakeAndLoad(t, "a "+strings.Repeat("é", 40)+".OBJ", field)
	if l.Name() != "a "+strings.Repeat("é", 31) || len(l.Spawns()) != 192 {
		t.Errorf("the map is named %q and has %d spawns", l.Name(), len(l.Spawns()))
	}
	for _, want := range []string{"2 (2 repeated", "40.0 x 40.0 m", "192, found", "fixtures   none", "my map.smap"} {
		if !strings.Contains(summary, want) {
			t.Errorf("the summary lacks %q:\n%s", want, summary)
		}
	}
}

func TestACheckReadsOnlyAMapOfTheRightSize(t *testing.T) {
	bakeAndLoad(t, "a.obj", field+"o spawn\nv 10 0 0\n")
	check := []string{"bake", "a.obj", "-o", "my map.smap", "--scale", "0.1", "--check"}
	if status, stdout, stderr := salient(check...); status != 0 || !strings.Contains(stdout, "up to date") {
		t.Error(status, stdout, stderr)
	}
	if err := os.Truncate("my map.smap", 64<<20); err != nil {
		t.Fatal(err)
	}
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	status, _, stderr := salient(check...)
	runtime.ReadMemStats(&after)
	if took := after.TotalAlloc - before.TotalAlloc; status == 0 || !strings.Contains(stderr, "is stale") || took > 32<<20 {
		t.Errorf("the status is %d after %d bytes: %s", status, took, stderr)
	}
}

func TestBakeKeepsMarkedSpawns(t *testing.T) {
	if l, _ := bakeAndLoad(t, "a.obj", field+"o spawn\nv 10 0 0\n"); len(l.Spawns()) != 1 || l.Spawns()[0].Feet.X != 1 {
		t.Errorf("got the spawns %v", l.Spawns())
	}
}

func TestBakeKeepsAndCountsFixtures(t *testing.T) {
	const cube = "v 0 0 0\nv 20 0 0\nv 20 20 20\nv 0 20 20\n"
	l, summary := bakeAndLoad(t, "a.obj", field+"o salient_lift_4m\n"+cube+"o salient_door\n"+cube+"o salient_trigger_flag\n"+cube)
	// The scale applies to the shape, and not to the metres in the name.
	if lift := l.Fixtures().Movers[0]; lift.Half.X != 1 || lift.Travel.Y != 4 || !strings.Contains(summary, "fixtures   1 trigger, 2 movers\n") {
		t.Errorf("got %+v and the summary\n%s", lift, summary)
	}
}

func TestARefusedBakeChangesNothing(t *testing.T) {
	files := map[string]string{
		"a.obj": field, "a.txt": field, "broken.obj": field + "f 1 2 9\n", "lonely.obj": field + "o spawn_a\nv 0 0 0\n", "a.smap": "old",
	}
	inFolderWith(t, files)
	wantRefusal(t, "broken.obj:8:", "bake", "broken.obj", "-o", "a.smap")
	wantRefusal(t, "gone.obj", "bake", "gone.obj", "-o", "a.smap")
	wantRefusal(t, "not a regular file", "bake", ".", "-o", "a.smap")
	wantRefusal(t, "export the level as glTF or OBJ", "bake", "a.FBX", "-o", "a.smap")
	wantRefusal(t, "spawn_b", "bake", "lonely.obj", "-o", "a.smap")
	wantRefusal(t, "the level itself", "bake", "a.txt", "-o", "./a.txt")
	wantRefusal(t, "ends in .smap", "bake", "a.obj", "-o", "broken.obj")
	wantRefusal(t, "cannot write", "bake", "a.obj", "-o", "gone/a.smap")
	wantRefusal(t, "cannot write", "bake", "a.obj", "-o", ".")
	for _, scale := range []string{"0", "-1", "nan", "inf", "0,1", "100", "0.001"} {
		wantRefusal(t, "--scale", "bake", "a.obj", "-o", "a.smap", "--scale", scale)
	}
	for name, want := range files {
		if got, err := os.ReadFile(name); err != nil || string(got) != want {
			t.Errorf("%s now holds %.20q, %v", name, got, err)
		}
	}
}
