package main

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"os"
	"strings"
	"time"

	"github.com/salient-net/salient/server/internal/fleet/agones"
	"github.com/salient-net/salient/server/internal/lobby/api"
	"github.com/salient-net/salient/server/internal/lobby/service"
	"github.com/salient-net/salient/server/internal/lobby/store"
	"github.com/salient-net/salient/server/internal/ops/logs"
)

// minSecretBytes is the shortest secret allowed. It is too long for a chosen password, as a fast hash is safe only for
// a random secret.
const minSecretBytes = 32

const (
	maxHistoryDays = 36500
	// maxSecrets is the most secrets that may be given for each role.
	maxSecrets = 8
	// revokeTimeout keeps a database that is down from holding up the exit.
	revokeTimeout = 2 * time.Second
)

type serve struct {
	Listen           string   `placeholder:"HOST:PORT" default:"localhost:7780" help:"Where to serve the API. The default is ${default}, over IPv4 and IPv6."`
	Metrics          string   `placeholder:"HOST:PORT" help:"Where to serve /metrics, for Prometheus."`
	TLSCert          string   `name:"tls-cert" placeholder:"FILE" and:"tls" help:"Serve HTTPS with this PEM certificate chain."`
	TLSKey           string   `name:"tls-key" placeholder:"FILE" and:"tls" help:"The certificate's private key."`
	InsecureHTTP     bool     `name:"insecure-http" help:"Serve plain HTTP to other machines. Only for a network that is encrypted or all your own."`
	ServerCredential string   `placeholder:"SECRET" help:"Accept this as a server's credential while this lobby runs; or several, with spaces between. Use the variable: others can see flags."`
	StudioCredential string   `placeholder:"SECRET" help:"The same for the studio's login service."`
	NoGuests         bool     `help:"Let in only players whom the studio vouches for."`
	TrustedProxies   []string `placeholder:"CIDR" help:"Addresses of proxies that have TLS, whose X-Forwarded-For is believed."`
	AddressRate      float64  `default:"200" help:"Requests a second from one address, apart from those signed in."`
	GuestRate        float64  `default:"5" help:"New guests a second from one address."`
	MaxConnections   int      `default:"20000" help:"Connections served at once."`
	HistoryDays      int      `placeholder:"N" help:"Delete the players' lines of matches that are older than this. No sum changes. The default is to keep them."`
	GuestDays        int      `placeholder:"N" default:"30" help:"Delete a guest who has never played, and has not signed in for this long; 0 for never. The default is ${default}."`
	Agones           bool     `help:"Have Agones allocate a server when none has room. The lobby must run in a pod of that cluster."`
	AgonesNamespace  string   `placeholder:"NAME" help:"Where the fleets are. The default is the lobby's own namespace."`
	LogFormat        string   `default:"text" enum:"text,json" help:"text or json."`
	Check            bool     `env:"-" help:"Try the settings, the ports and the database, and exit. It makes and migrates no database."`
}

func (c *serve) config() (service.Config, error) {
	config := service.Config{
		Config: api.Config{NoGuests: c.NoGuests, AddressRate: c.AddressRate, GuestRate: c.GuestRate},
		Listen: c.Listen, Metrics: c.Metrics, TLSCert: c.TLSCert, TLSKey: c.TLSKey, InsecureHTTP: c.InsecureHTTP, MaxConnections: c.MaxConnections,
	}
	for flag, value := range map[string]float64{"address-rate": c.AddressRate, "guest-rate": c.GuestRate, "max-connections": float64(c.MaxConnections)} {
		if !(value > 0 && value <= 1e6) {
			return config, fmt.Errorf("--%s is %v, and must be over 0 and at most a million", flag, value)
		}
	}
	if c.HistoryDays < 0 || c.HistoryDays > maxHistoryDays {
		return config, fmt.Errorf("--history-days is %d, and must be from 1 to %d, or 0 for ever", c.HistoryDays, maxHistoryDays)
	}
	if c.GuestDays < 0 || c.GuestDays > maxHistoryDays {
		return config, fmt.Errorf("--guest-days is %d, and must be from 1 to %d, or 0 for ever", c.GuestDays, maxHistoryDays)
	}
	config.GuestLife = time.Duration(c.GuestDays) * 24 * time.Hour
	config.History = time.Duration(c.HistoryDays) * 24 * time.Hour
	for _, text := range c.TrustedProxies {
		text = strings.TrimSpace(text)
		network, err := netip.ParsePrefix(text)
		if address, addressErr := netip.ParseAddr(strings.Trim(text, "[]")); addressErr == nil {
			network, err = address.Unmap().Prefix(address.Unmap().BitLen())
		}
		if err != nil {
			return config, fmt.Errorf("--trusted-proxies has %q, which is not an address or a network such as 10.0.0.0/8", text)
		}
		config.TrustedProxies = append(config.TrustedProxies, network)
	}
	if c.Listen == "" { // an empty address would listen on a random port of every interface
		return config, errors.New("--listen is empty, and must be HOST:PORT")
	}
	if err := config.CheckExposure(); err != nil {
		return config, err
	}
	if c.Agones {
		allocator, err := agones.NewAllocator(os.Environ(), agones.ServiceAccount, c.AgonesNamespace)
		if err != nil {
			return config, fmt.Errorf("--agones: %w", err)
		}
		config.Allocator = allocator
	} else if c.AgonesNamespace != "" {
		return config, errors.New("--agones-namespace needs --agones")
	}
	return config, nil
}

// secrets returns the role of each secret that was given.
func (c *serve) secrets() (map[string]store.Role, error) {
	secrets := map[string]store.Role{}
	for role, given := range map[store.Role]string{store.ServerRole: c.ServerCredential, store.StudioRole: c.StudioCredential} {
		list := strings.Fields(given)
		if len(list) > maxSecrets {
			return nil, fmt.Errorf("--%s-credential has %d, with spaces between; the limit is %d", role, len(list), maxSecrets)
		}
		for _, secret := range list {
			if len(secret) < minSecretBytes || len(secret) > 256 || strings.ContainsFunc(secret, func(r rune) bool { return r < ' ' || r > '~' }) {
				return nil, fmt.Errorf("--%s-credential must be %d to 256 random characters of visible ASCII, as from: openssl rand -hex 32", role, minSecretBytes)
			}
			if other, known := secrets[secret]; known && other != role {
				return nil, errors.New("--server-credential and --studio-credential must differ")
			}
			secrets[secret] = role
		}
	}
	return secrets, nil
}

func checkStart(env *environment, config service.Config) error {
	if err := store.Check(env.ctx, env.database); err != nil {
		return fmt.Errorf("--database: %w", err)
	}
	if err := service.Check(config); err != nil {
		return err
	}
	_, err := fmt.Fprintln(env.stdout, "the lobby can start")
	return err
}

// revokeOwnCredentials revokes the credentials that only this lobby's settings gave.
func revokeOwnCredentials(s *store.Store, log *slog.Logger) {
	ctx, cancel := context.WithTimeout(context.Background(), revokeTimeout)
	defer cancel()
	if err := s.ReleaseCredentials(ctx); err != nil {
		log.Warn("the credentials of this lobby's settings stay good for a moment", "at_most", store.LeaseLife, "error", err)
	}
}

func (c *serve) Run(env *environment) error {
	config, err := c.config()
	if err != nil {
		return err
	}
	secrets, err := c.secrets()
	if err != nil {
		return err
	}
	log, output := logs.Open(env.stderr, c.LogFormat == "json", slog.LevelInfo)
	defer output.Close()
	config.Log = log
	for _, name := range env.unknownVariables {
		log.Warn("this variable is not a setting of the lobby, and is ignored", "variable", name)
	}
	if c.Check {
		return checkStart(env, config)
	}
	return env.withStore(func(s *store.Store) error {
		if s.BackupPath != "" {
			log.Info("migrated the database", "backup", s.BackupPath)
		}
		if len(secrets) > 0 {
			defer revokeOwnCredentials(s, log)
		}
		for secret, role := range secrets {
			if err := s.AdoptCredential(env.ctx, role, secret); err != nil {
				return err
			}
			if _, err := s.CredentialOf(env.ctx, role, secret); err != nil {
				log.Warn("this credential is revoked, or is known in another role, and stays refused", "flag", "--"+role+"-credential")
			}
		}
		lobby, err := service.Start(s, config)
		if err != nil {
			return err
		}
		defer lobby.Stop()
		log.Info("listening", "url", lobby.URL, "metrics", lobby.MetricsURL)
		if list, err := s.Credentials(env.ctx); err == nil && len(list) == 0 {
			log.Info("no server can register until it has a credential, from: salient-lobby credential add server NAME")
		}
		select {
		case <-env.ctx.Done():
			log.Info("stopping")
			return nil
		case err := <-lobby.Failed():
			return err
		}
	})
}
