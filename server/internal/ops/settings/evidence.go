package settings

import (
	"time"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/server/internal/match/aimreview"
)

// Evidence says how much of the evidence stream is kept, and what aim is flagged in it.
type Evidence struct {
	MaxMB     int           `toml:"max_mb" value:"N" range:"0,100000" help:"Delete the oldest evidence to keep it within this size; 0 writes none to the disk."`
	MaxAge    time.Duration `toml:"max_age" value:"TIME" help:"Delete evidence that is older than this; 0s is no limit."`
	AimReview []string      `toml:"aim_review" value:"CHECK,CHECK" help:"The aim to flag for review: any of snap, walls and spread, or off."`
}

// DefaultEvidence returns the defaults. The evidence has players' addresses and chat, so it is not kept for ever.
func DefaultEvidence() Evidence {
	e := Evidence{MaxMB: 512, MaxAge: 30 * 24 * time.Hour}
	for _, check := range aimreview.Checks {
		e.AimReview = append(e.AimReview, string(check))
	}
	return e
}

// Check refuses a check that does not exist.
func (e *Evidence) Check() error {
	if _, err := aimreview.ParseChecks(e.AimReview); err != nil {
		return textfile.Errorf("aim_review", "%v", err)
	}
	return nil
}
