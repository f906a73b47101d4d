package progress

import (
	"fmt"
	"io"
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
	"golang.org/x/term"
)

const (
	// A stage that is quicker than this gets no bar.
	barDelay = 300 * time.Millisecond
	// A log gets a line once a stage has taken logInterval, and then one for each logStepPercent, at least that long
	// apart.
	logInterval    = 2 * time.Second
	logStepPercent = 20
)

// Open returns a meter for people: a bar if output is a terminal, and otherwise a few plain lines.
func Open(output io.Writer) *Meter {
	if file, ok := output.(*os.File); ok && term.IsTerminal(int(file.Fd())) {
		return start(&bar{output: output}, output)
	}
	return start(&log{output: output}, output)
}

// Forward returns a meter for another program. It calls send at each change, with "STAGE" or "STAGE: N%".
func Forward(send func(text string)) *Meter { return start(&changes{send: send}, io.Discard) }

type bar struct {
	output io.Writer
	// drawn is nil while the terminal shows no bar. It is a spinner unless hasPercent.
	drawn      *progressbar.ProgressBar
	hasPercent bool
}

func (b *bar) show(s state) {
	if s.elapsed < barDelay {
		return
	}
	if b.drawn == nil || b.hasPercent != (s.percent != unknown) {
		b.erase()
		b.hasPercent = s.percent != unknown
		length := unknown
		if b.hasPercent {
			length = 100
		}
		b.drawn = progressbar.NewOptions(length, progressbar.OptionSetWriter(b.output), progressbar.OptionSetDescription(s.stage),
			progressbar.OptionSetWidth(20), progressbar.OptionSetSpinnerChangeInterval(0), progressbar.OptionClearOnFinish())
	}
	// A terminal that cannot be written to is no reason to stop the work.
	if b.hasPercent {
		_ = b.drawn.Set(s.percent)
	} else {
		_ = b.drawn.Add(1)
	}
}

func (b *bar) erase() {
	if b.drawn != nil {
		_ = b.drawn.Clear()
		b.drawn = nil
	}
}

type log struct {
	output io.Writer
	last   state
}

func (l *log) show(s state) {
	isNew := s.stage != l.last.stage
	hasAdvanced := s.percent/logStepPercent > l.last.percent/logStepPercent && s.elapsed >= l.last.elapsed+logInterval
	if s.elapsed >= logInterval && (isNew || hasAdvanced) {
		l.last = s
		fmt.Fprintln(l.output, s)
	}
}

func (*log) erase() {}

type changes struct {
	send func(text string)
	last string
}

func (c *changes) show(s state) {
	if text := s.String(); text != c.last {
		c.last = text
		c.send(text)
	}
}

func (*changes) erase() {}
