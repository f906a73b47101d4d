package wire

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/salient-net/salient/core/script"
)

func TestScriptsComeThroughTheirStreamUnchanged(t *testing.T) {
	files := []script.File{{Path: "a.gd", Source: []byte("extends SalientMechanic\r\n")}, {Path: "lib/größe.gd", Source: []byte{}}}
	scripts, stream, err := PackScripts(files)
	if err != nil {
		t.Fatal(err)
	}
	file, err := Unpack(scripts.Hash, scripts.FileBytes, stream)
	if err != nil {
		t.Fatal(err)
	}
	if got, err := DecodeScripts(file); err != nil || !reflect.DeepEqual(got, files) {
		t.Errorf("%q, %v", got, err)
	}
}

func TestAFileOfScriptsBeyondItsLimitsIsRefused(t *testing.T) {
	var many []script.File
	for i := range script.MaxFiles + 1 {
		many = append(many, script.File{Path: fmt.Sprint(i)})
	}
	one := EncodeScripts([]script.File{{Path: "a.gd", Source: []byte("pass")}})
	for want, file := range map[string][]byte{
		"files":           EncodeScripts(many),
		"bytes of source": EncodeScripts([]script.File{{Path: "a.gd", Source: make([]byte, script.MaxSourceBytes+1)}}),
		`"../a.gd" needs`: EncodeScripts([]script.File{{Path: "../a.gd"}}),
		`"a\n.gd" needs`:  EncodeScripts([]script.File{{Path: "a\n.gd"}}),
		"twice":           append(one[:len(one):len(one)], one...),
		"cut short":       one[:len(one)-1],
		"is cut":          {255, 255, 255, 255},
	} {
		if _, err := DecodeScripts(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v, want %s", err, want)
		}
	}
}
