package logs

import (
	"bytes"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAFloodOfOneMessageIsCutAndCountedAndHidesNoOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out bytes.Buffer
		log := Throttle(slog.New(slog.NewTextHandler(&out, nil))).With("server", 1)
		for range burstLines + 5000 {
			log.Info("flood")
		}
		log.Info("other")
		time.Sleep(lineInterval)
		log.Info("flood")
		log.Info("flood")
		if got := strings.Count(out.String(), "msg=flood"); got != burstLines+1 || !strings.Contains(out.String(), "msg=other") ||
			!strings.HasSuffix(out.String(), "msg=flood server=1 skipped_lines=5000\n") {
			t.Errorf("%d lines, ending in %q", got, out.String()[out.Len()-100:])
		}

		out.Reset()
		for i := range 3 * burstLines {
			log.Info(fmt.Sprint("never the same ", i))
		}
		if got := strings.Count(out.String(), "\n"); got > burstLines+maxMessages {
			t.Errorf("%d lines", got)
		}
	})
}
