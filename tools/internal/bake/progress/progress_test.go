package progress

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

// work has a quick stage, one of 3 s that does not count, and one of 50 s that does.
func work(m *Meter) {
	defer m.Close()
	m.Begin("quick")
	time.Sleep(250 * time.Millisecond)
	m.Begin("reading")
	time.Sleep(3 * time.Second)
	m.Begin("baking")
	for done := range 100 {
		m.Count(done, 100)
		time.Sleep(500 * time.Millisecond)
	}
}

func TestALogGetsAFewPlainLines(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var output strings.Builder
		work(Open(&output))
		if want := "reading\nbaking: 4%\nbaking: 20%\nbaking: 40%\nbaking: 60%\nbaking: 80%\n"; output.String() != want {
			t.Errorf("%q", output.String())
		}
	})
}

func TestABarStaysOnOneLineAndIsErased(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var output strings.Builder
		work(start(&bar{output: &output}, &output))
		text := output.String()
		if strings.Contains(text, "\n") || strings.Contains(text, "quick") || !strings.Contains(text, "reading") ||
			!strings.Contains(text, "baking  57%") || !strings.HasSuffix(text, " \r") {
			t.Errorf("%q", text)
		}
	})
}

func TestAProgramHearsOfEachChangeOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var sent []string
		work(Forward(func(text string) { sent = append(sent, text) }))
		if len(sent) != 102 || sent[1] != "reading" || sent[101] != "baking: 99%" {
			t.Errorf("%q", sent)
		}
	})
}
