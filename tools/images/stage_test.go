package main

import (
	"fmt"
	"strings"
	"testing"
)

func TestAnInstructionThatOnlyAnEngineKnowsIsRefused(t *testing.T) {
	for _, line := range []string{"RUN true", "ENV A=1 B=2", "ENV A=$B", "ENTRYPOINT salient", "COPY a /", "CMD []"} {
		_, err := readStage("\nFROM scratch AS server\nUSER 1:1\n"+line+"\n", "server")
		if !strings.Contains(fmt.Sprint(err), line) {
			t.Errorf("%s: %v", line, err)
		}
	}
}
