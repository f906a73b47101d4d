package server

import (
	"net"
	"path/filepath"
	"time"

	"github.com/salient-net/salient/core/common/textfile"
	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/sim"
	"github.com/salient-net/salient/server/internal/match/evidence"
	"github.com/salient-net/salient/server/internal/match/journal"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/stream"
	"github.com/salient-net/salient/server/internal/ops/webhook"
)
