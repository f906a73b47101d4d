// Command salient-voice relays voice chat for any number of Salient servers.
package main

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"net"
	"os"
	"os/signal"
	"runtime"
	"syscall"

	"github.com/alecthomas/kong"
	"github.com/prometheus/client_golang/prometheus"

	"github.com/salient-net/salient/core/common/version"
	"github.com/salient-net/salient/core/netcode/wire"
	"github.com/salient-net/salient/core/transport/udp"
	"github.com/salient-net/salient/server/internal/ops/logs"
	"github.com/salient-net/salient/server/internal/ops/monitor"
	"github.com/salient-net/salient/server/internal/ops/settings"
	"github.com/salient-net/salient/server/internal/ops/statefile"
	"github.com/salient-net/salient/server/internal/ops/web"
	"github.com/salient-net/salient/server/internal/voice"
	"github.com/salient-net/salient/server/internal/voice/relay"
)

type flags struct {
	Listen         string           `default:":8777" placeholder:"HOST:PORT" help:"UDP address for servers and players (default: ${default})."`
	Credential     string           `placeholder:"TEXT" help:"What a server must have to get a room. Prefer the variable or a file, as other users can see a flag."`
	CredentialFile string           `placeholder:"FILE" help:"A file that holds that credential."`
	MaxServers     int              `default:"64" placeholder:"N" help:"How many servers may connect (default: ${default})."`
	MaxClients     int              `default:"2048" placeholder:"N" help:"How many players may connect, of all servers together (default: ${default})."`
	Metrics        string           `placeholder:"HOST:PORT" help:"TCP address for /metrics, /healthz and /livez."`
	Pprof          bool             `help:"Also serve /debug/pprof/ there, to loopback alone."`
	LogFormat      string           `default:"text" enum:"text,json" help:"The form of the log: ${enum}."`
	Version        kong.VersionFlag `env:"-" help:"Print the version, and exit."`
}

// Validate is called by the command-line parser.
func (f *flags) Validate() error {
	switch {
	case (f.Credential == "") == (f.CredentialFile == ""):
		return errors.New("give either --credential-file or SALIENT_VOICE_CREDENTIAL: 'openssl rand -hex 32' makes one")
	case f.Credential != "" && statefile.CheckToken(f.Credential) != nil:
		return fmt.Errorf("the credential %w", statefile.CheckToken(f.Credential))
	case min(f.MaxServers, f.MaxClients) < 1 || f.MaxServers > relay.MaxConnections-f.MaxClients:
		return fmt.Errorf("--max-servers is %d and --max-clients %d; each must be at least 1, and together at most %d",
			f.MaxServers, f.MaxClients, relay.MaxConnections)
	case f.Pprof && f.Metrics == "":
		return errors.New("--pprof needs --metrics, the address that serves it")
	}
	return nil
}

func main() {
	// The relay is one goroutine that sleeps 150 times a second, and with more threads they wake each other each time.
	runtime.GOMAXPROCS(1)
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	// A second signal ends the process at once.
	context.AfterFunc(ctx, stop)
	signal.Ignore(syscall.SIGPIPE)
	if err := run(ctx, os.Args[1:], os.Stdout, os.Stderr); err != nil {
		fmt.Fprintln(os.Stderr, "salient-voice:", wire.Printable(err.Error()))
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	var f flags
	_, err := kong.Must(&f, kong.Name("salient-voice"), kong.DefaultEnvars("SALIENT_VOICE"), kong.Writers(stdout, stderr),
		kong.Vars{"version": version.Line("salient-voice")}, kong.Description("Relays voice chat for Salient servers.")).Parse(args)
	if err != nil {
		return err
	}
	if f.CredentialFile != "" {
		f.Credential, err = settings.ReadVoiceCredential(f.CredentialFile)
		if err != nil {
			return fmt.Errorf("--credential-file: %w", err)
		}
	}
	log, output := logs.Open(stderr, f.LogFormat == "json", slog.LevelInfo)
	defer output.Close()
	return serve(ctx, &f, logs.Throttle(log))
}

// serve relays until the context ends.
func serve(ctx context.Context, f *flags, log *slog.Logger) error {
	socket, err := udp.Listen(f.Listen)
	if err != nil {
		return fmt.Errorf("--listen: %w", err)
	}
	var metrics net.Listener
	if f.Metrics != "" {
		metrics, err = net.Listen("tcp", f.Metrics)
		if err != nil {
			socket.Close()
			return fmt.Errorf("--metrics: %w", err)
		}
	}
	log.Info("relaying voice", "at", socket.Addr().String())
	service := voice.NewRelay(voice.RelayConfig{
		Listen: voice.Reopen(socket), Credential: f.Credential, MaxServers: f.MaxServers, MaxClients: f.MaxClients, Random: rand.Reader, Log: log,
	})
	service.Start()
	defer service.Close()
	if metrics != nil {
		handler := monitor.Handler(monitor.Config{Collectors: []prometheus.Collector{service}, Health: service.Health, Live: service.Live, Profiles: f.Pprof})
		defer web.Serve(metrics, handler, log)()
		log.Info("serving metrics", "at", metrics.Addr().String())
	}
	<-ctx.Done()
	log.Info("stopping")
	return nil
}
