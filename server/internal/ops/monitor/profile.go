package monitor

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"runtime/pprof"
	"runtime/trace"
	"strconv"
	"time"

	"github.com/salient-net/salient/core/common/securehttp"
)

const maxProfileSeconds = 120

// serveProfile replaces net/http/pprof. Importing that would put its routes on the default mux of every program
// that embeds a server, and one of them shows the command line with its passwords.
func serveProfile(w http.ResponseWriter, r *http.Request) {
	switch name := r.PathValue("name"); {
	case !securehttp.FromLoopback(r):
		// A dump of the goroutines shows their arguments, which may be parts of keys, and a trace slows the ticks.
		http.Error(w, "profiles are served only to loopback: reach it with ssh -L or kubectl port-forward", http.StatusForbidden)
	case name == "":
		fmt.Fprintln(w, "profile\ntrace")
		for _, profile := range pprof.Profiles() {
			fmt.Fprintln(w, profile.Name())
		}
	case name == "profile":
		profileFor(w, r, pprof.StartCPUProfile, pprof.StopCPUProfile)
	case name == "trace":
		profileFor(w, r, trace.Start, trace.Stop)
	case pprof.Lookup(name) != nil:
		debug, _ := strconv.Atoi(r.FormValue("debug"))
		_ = pprof.Lookup(name).WriteTo(w, debug) // it fails only if the client has disconnected
	default:
		http.NotFound(w, r)
	}
}

func profileFor(w http.ResponseWriter, r *http.Request, start func(io.Writer) error, stop func()) {
	seconds, err := strconv.Atoi(cmp.Or(r.FormValue("seconds"), "30"))
	if err != nil || seconds < 1 || seconds > maxProfileSeconds {
		http.Error(w, fmt.Sprintf("seconds must be from 1 to %d", maxProfileSeconds), http.StatusBadRequest)
		return
	}
	if err := start(w); err != nil {
		http.Error(w, err.Error(), http.StatusConflict)
		return
	}
	defer stop()
	select {
	case <-time.After(time.Duration(seconds) * time.Second):
	case <-r.Context().Done():
	}
}
