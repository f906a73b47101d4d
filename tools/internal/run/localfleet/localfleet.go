// Package localfleet runs lobbies and their servers on this machine, as child processes that start and stop together.
package localfleet

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"github.com/salient-net/salient/tools/internal/run/child"
)

const (
	// startLimit is how long each process may take to start. A server may have a large map to load.
	startLimit = 2 * time.Minute
	// stopGrace exceeds a server's default flush_wait, and a lobby's wait for its last requests.
	stopGrace = 20 * time.Second
)

var (
	lobbyListening  = regexp.MustCompile(`msg=listening url=(\S+)\s`)
	serverListening = regexp.MustCompile(`msg=listening address=(\S+)\s`)
	registered      = regexp.MustCompile(`msg="registered with the lobby"`)
)

// A Config describes a fleet.
type Config struct {
	// Folder keeps the credential, the servers' state and the logs, and the database unless Database is set.
	Folder, Database string
	// Listen is the first lobby's address. The others take the next ports, and the servers any on that host.
	Listen           netip.AddrPort
	Lobbies, Servers int
	// InsecureHTTP is the lobbies' flag of that name.
	InsecureHTTP bool
	// ServerFlags go to every server.
	ServerFlags []string
}

// A Part is one lobby or server process.
type Part struct {
	// Address is a lobby's URL, or a server's HOST:PORT.
	Address string `json:"address"`
	Log     string `json:"log"`
	PID     int    `json:"pid"`

	process *child.Process
}

// A Fleet runs until Stop.
type Fleet struct {
	Lobbies []Part `json:"lobbies"`
	Servers []Part `json:"servers"`

	config Config
	lock   *flock.Flock
	ended  chan error
}

// Start returns once every server is on the list.
func Start(ctx context.Context, config Config) (*Fleet, error) {
	if err := os.MkdirAll(config.Folder, 0o700); err != nil {
		return nil, err
	}
	f := &Fleet{config: config, lock: flock.New(filepath.Join(config.Folder, "fleet.lock")), ended: make(chan error, config.Lobbies+config.Servers)}
	if locked, err := f.lock.TryLock(); !locked {
		return nil, cmp.Or(err, fmt.Errorf("another fleet is running in %s", config.Folder))
	}
	if err := f.start(ctx); err != nil {
		f.Stop()
		return nil, err
	}
	return f, nil
}

func (f *Fleet) start(ctx context.Context) error {
	c := f.config
	credentialFile := filepath.Join(f.config.Folder, "credential")
	credential, err := keepCredential(credentialFile)
	if err != nil {
		return err
	}
	// These go in the environment, because other users can see a process's flags and both may hold a secret.
	secrets := []string{
		"SALIENT_LOBBY_SERVER_CREDENTIAL=" + credential, "SALIENT_LOBBY_DATABASE=" + cmp.Or(c.Database, filepath.Join(c.Folder, "lobby.db")),
	}
	for i, at := 0, c.Listen; i < c.Lobbies; i++ {
		if err := f.add(ctx, &f.Lobbies, "lobby", secrets, lobbyListening, "--listen", at.String(), fmt.Sprint("--insecure-http=", c.InsecureHTTP)); err != nil {
			return err
		}
		if at.Port() != 0 {
			at = netip.AddrPortFrom(at.Addr(), at.Port()+1)
		}
	}
	for i := range c.Servers {
		flags := append([]string{
			"--listen", netip.AddrPortFrom(c.Listen.Addr(), 0).String(), "--name", fmt.Sprint("Server ", i+1), "--state", c.Folder,
			"--lobby", f.Lobbies[i%c.Lobbies].Address, "--lobby-credential-file", credentialFile,
		}, c.ServerFlags...)
		if err := f.add(ctx, &f.Servers, "server", nil, serverListening, flags...); err != nil {
			return err
		}
	}
	for _, server := range f.Servers {
		if _, err := server.await(ctx, registered); err != nil {
			return err
		}
	}
	return nil
}

// keepCredential reuses the credential of an earlier run, since an unsent result can be delivered only with that one.
func keepCredential(path string) (string, error) {
	text, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) || err == nil && len(text) == 0 {
		text = []byte(rand.Text() + rand.Text() + "\n")
		err = os.WriteFile(path, text, 0o600)
	}
	return strings.TrimSpace(string(text)), err
}

func (f *Fleet) add(ctx context.Context, parts *[]Part, kind string, environ []string, listening *regexp.Regexp, flags ...string) error {
	program, err := child.Beside("salient-" + kind)
	if err != nil {
		return err
	}
	cmd := exec.Command(program, append([]string{"--log-format", "text"}, flags...)...)
	number := len(*parts) + 1
	cmd.Env = append(os.Environ(), environ...)
	part := Part{Log: filepath.Join(f.config.Folder, fmt.Sprintf("%s-%d.log", kind, number))}
	part.process, err = child.Start(fmt.Sprint(kind, " ", number), cmd, part.Log)
	if err != nil {
		return err
	}
	go func() {
		<-part.process.Done()
		f.ended <- part.process.Ended()
	}()
	part.PID = part.process.ID()
	part.Address, err = part.await(ctx, listening)
	*parts = append(*parts, part)
	return err
}

func (p Part) await(ctx context.Context, line *regexp.Regexp) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("a part was not ready within %v; its log is %s", startLimit, p.Log))
	defer cancel()
	return p.process.Await(ctx, line)
}

// Ended delivers an error for each process that exits.
func (f *Fleet) Ended() <-chan error { return f.ended }

// Stop ends the servers first, which need their lobbies for their last results.
func (f *Fleet) Stop() {
	for _, parts := range [][]Part{f.Servers, f.Lobbies} {
		var stopping sync.WaitGroup
		for _, part := range parts {
			stopping.Go(func() { part.process.Stop(stopGrace) })
		}
		stopping.Wait()
	}
	f.lock.Close()
}
