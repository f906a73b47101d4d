package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"math/big"
	"net"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/fleet/lobbyclient"
)

const (
	asLobby = "RUN_AS_SALIENT_LOBBY"
	// testTimeout only keeps a failing test from hanging.
	testTimeout = 30 * time.Second
)

func TestMain(m *testing.M) {
	if os.Getenv(asLobby) != "" {
		main()
		return
	}
	m.Run()
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

type process struct {
	*exec.Cmd
	url    string
	stderr *bufio.Scanner
	log    strings.Builder
}

func start(t *testing.T, env ...string) *process {
	self, err := os.Executable()
	check(t, err)
	p := &process{Cmd: exec.CommandContext(t.Context(), self, "--listen", "127.0.0.1:0")}
	p.Env = append([]string{asLobby + "=1"}, env...)
	pipe, err := p.StderrPipe()
	check(t, err)
	check(t, p.Start())
	t.Cleanup(func() { _ = p.Wait() })
	for p.stderr = bufio.NewScanner(pipe); p.stderr.Scan(); {
		p.log.WriteString(p.stderr.Text())
		if found := regexp.MustCompile(`msg=listening url=(\S+)`).FindStringSubmatch(p.stderr.Text()); found != nil {
			p.url = found[1]
			return p
		}
	}
	t.Fatal("it did not start:", p.log.String())
	return nil
}

func (p *process) end(with os.Signal) error {
	_ = p.Process.Signal(with)
	for p.stderr.Scan() {
		p.log.WriteString(p.stderr.Text())
	}
	return p.Wait()
}

func (p *process) endpoint(t *testing.T, transport http.RoundTripper) *lobby.Endpoint {
	endpoint, err := lobby.NewEndpoint(p.url, transport)
	check(t, err)
	return endpoint
}

func command(t *testing.T, line string) (string, error) {
	// The time-out stops a lobby that starts when it should have failed.
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	defer cancel()
	var stdout bytes.Buffer
	err := run(ctx, strings.Fields(line), &stdout, t.Output())
	return strings.TrimSpace(stdout.String()), err
}

func succeeds(t *testing.T, line string) {
	t.Helper()
	_, err := command(t, line)
	check(t, err)
}

// fails also checks that the error does not show the secret that these tests use.
func fails(t *testing.T, line, want string) {
	t.Helper()
	if _, err := command(t, line); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("%s: got %v, want %s", line, err, want)
	}
}

func wantNoFiles(t *testing.T) {
	t.Helper()
	got, err := filepath.Glob("*")
	if err != nil || len(got) > 0 {
		t.Errorf("the working folder has %q (%v)", got, err)
	}
}

func until(t *testing.T, what string, done func() bool) {
	t.Helper()
	for began := time.Now(); !done(); time.Sleep(20 * time.Millisecond) {
		if time.Since(began) > testTimeout {
			t.Fatalf("still waiting until %s", what)
		}
	}
}

func (p *process) healthy(t *testing.T) bool {
	return p.endpoint(t, nil).Call(t.Context(), "GET", "/healthz", "", nil, nil) == nil
}

// report sends a new match of so many lines.
func (p *process) report(t *testing.T, credential string, lines int) error {
	result := lobby.Match{ID: lobbyclient.NewID(), EndedAt: time.Now(), Lines: make([]lobby.Line, lines)}
	_, err := lobbyclient.NewClient(p.endpoint(t, nil), credential).Report(t.Context(), result)
	return err
}

func (p *process) matches(t *testing.T) int {
	t.Helper()
	totals, err := (&lobby.Client{Endpoint: p.endpoint(t, nil)}).Totals(t.Context())
	check(t, err)
	return int(totals.Matches)
}

func TestWithNoSetUpItKeepsWhatItAcknowledgedThroughAKill(t *testing.T) {
	t.Chdir(t.TempDir())
	first, ctx := start(t), t.Context()
	credential, err := command(t, "credential add server eu-1")
	check(t, err)
	player := lobby.Client{Endpoint: first.endpoint(t, nil)}
	session, err := player.NewGuest(ctx, "Ann")
	check(t, err)
	result := lobby.Match{ID: lobbyclient.NewID(), EndedAt: time.Now(), Lines: []lobby.Line{{PlayerID: session.Profile.ID, Tally: lobby.Tally{Kills: 3}}}}
	_, err = lobbyclient.NewClient(player.Endpoint, credential).Report(ctx, result)
	check(t, err)
	_ = first.end(os.Kill)

	given := strings.Repeat("k3", 16)
	second := start(t, "SALIENT_LOBBY_SERVER_CREDENTIAL="+given+"\n", "SALIENT_LOBBY_COLOUR="+given)
	if log := second.log.String(); strings.Count(log, "is ignored") != 1 || !strings.Contains(log, "COLOUR") {
		t.Errorf("want a warning of the unknown variable alone: %s", log)
	}
	player.Endpoint = second.endpoint(t, nil)
	if receipt, err := lobbyclient.NewClient(player.Endpoint, given).Report(ctx, result); err != nil || !receipt.Repeat {
		t.Errorf("the result again: %+v, %v", receipt, err)
	}
	if stats, err := player.Stats(ctx, session.Profile.ID); err != nil || stats.Kills != 3 {
		t.Errorf("statistics: %+v, %v", stats, err)
	}
	_, err = command(t, "credential revoke eu-1")
	check(t, err)
	if _, err := lobbyclient.NewClient(player.Endpoint, credential).Report(ctx, result); err == nil || lobbyclient.Unacceptable(err) {
		t.Errorf("with a revoked credential: %v", err)
	}
	list, err := command(t, "credential list")
	if !regexp.MustCompile(`eu-1 +server +\S+ +true +host:eu-1 +false\nsetting-\w+ +server +\S+ +false +settings +true`).MatchString(list) {
		t.Errorf("the list is %q, %v", list, err)
	}
	check(t, second.end(syscall.SIGTERM))
	for _, secret := range []string{credential, given, session.Secret, session.Token} {
		if shown := first.log.String() + second.log.String() + list; strings.Contains(shown, secret) {
			t.Errorf("a secret is in %s", shown)
		}
	}
}

// certify writes a new pair of files, and returns a transport that trusts it alone.
func certify(t *testing.T, modified time.Time) *http.Transport {
	public, private, err := ed25519.GenerateKey(nil)
	check(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{{127, 0, 0, 1}}}
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	check(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	check(t, err)
	roots := x509.NewCertPool()
	for path, block := range map[string]*pem.Block{"cert.pem": {Type: "CERTIFICATE", Bytes: cert}, "key.pem": {Type: "PRIVATE KEY", Bytes: key}} {
		check(t, os.WriteFile(path, append([]byte("\ufeff"), pem.EncodeToMemory(block)...), 0o600)) // as some editors save it
		check(t, os.Chtimes(path, modified, modified))
		roots.AppendCertsFromPEM(pem.EncodeToMemory(block))
	}
	return &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, DisableKeepAlives: true}
}

func TestTLSFollowsARenewedCertificate(t *testing.T) {
	t.Chdir(t.TempDir())
	old := certify(t, time.Unix(1000, 0))
	p := start(t, "SALIENT_LOBBY_TLS_CERT=cert.pem", "SALIENT_LOBBY_TLS_KEY=key.pem")
	health := func(via *http.Transport) error {
		return p.endpoint(t, via).Call(t.Context(), "GET", "/healthz", "", nil, nil)
	}
	check(t, health(old))
	check(t, os.WriteFile("cert.pem", []byte("half written"), 0o600))
	check(t, health(old))
	check(t, health(certify(t, time.Unix(2000, 0))))
	if health(old) == nil {
		t.Error("the old certificate is still served, or none is")
	}
}

func TestABadSettingIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SALIENT_LOBBY_LISTEN", "127.0.0.1:0")
	t.Setenv("KUBERNETES_SERVICE_HOST", "")
	_, err := command(t, "credential add studio login")
	check(t, err)
	for line, want := range map[string]string{
		"--listen 7780": "--listen", "--metrics 127.0.0.1:99999": "--metrics", "--database missing/lobby.db": "--database",
		"--tls-cert cert.pem": "--tls-key", "--tls-cert cert.pem --tls-key key.pem": "cert.pem", "--log-format xml": "--log-format",
		"--address-rate 0": "--address-rate", "--guest-rate NaN": "--guest-rate", "--max-connections=-1": "--max-connections",
		"--trusted-proxies 127.0.0.1,proxy": `"proxy"`, "--server-credential hunter2": "--server-credential",
		"--agones": "--agones: ", "--agones-namespace games": "needs --agones", "--history-days=-1": "--history-days", "--history-days 999999": "--history-days",
		"credential add admin x": "server", "credential add server login": "already", "credential revoke nobody": `"nobody"`,
	} {
		fails(t, line, want)
		if strings.HasPrefix(line, "--") {
			fails(t, "--check "+line, want)
		}
	}
}

func TestANearMissOfAVariableStopsEveryCommand(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SALIENT_LOBBY_LISTEN", "127.0.0.1:0")
	for typo, meant := range map[string]string{
		"SALIENT_LOBBY_NO_GUEST": "NO_GUESTS", "SALIENT_LOBY_NO_GUESTS": "NO_GUESTS", "SALIENT_NO_GUESTS": "NO_GUESTS",
		"SALIENT_LOBBY_DATABSE": "DATABASE", "salient_lobby_database": "DATABASE", "SALIENT_LOBBY_DATABASE_URL": "DATABASE",
		"SALIENT_LOBBY_SERVER_CREDENTAIL": "SERVER_CREDENTIAL",
	} {
		t.Run(typo, func(t *testing.T) {
			t.Setenv(typo, "hunter2")
			for _, line := range []string{"serve", "--check", "credential list"} {
				fails(t, line, "did you mean SALIENT_LOBBY_"+meant)
			}
		})
	}
	wantNoFiles(t)

	// These variables must be accepted: a server on the same machine uses them, and Kubernetes sets the last.
	for _, name := range []string{"SALIENT_LOBBY", "SALIENT_LOBBY_CA", "SALIENT_LOBBY_CREDENTIAL", "SALIENT_LISTEN", "SALIENT_METRICS", "SALIENT_LOBBY_PORT"} {
		t.Setenv(name, "x")
	}
	succeeds(t, "--check")
}

func TestCheckFailsWhereTheStartWouldAndMakesNothing(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("SALIENT_LOBBY_LISTEN", "127.0.0.1:0")
	succeeds(t, "--check")
	wantNoFiles(t)

	taken := strings.TrimPrefix(start(t).url, "http://")
	succeeds(t, "--check")
	check(t, os.WriteFile("notes.txt", []byte(strings.Repeat("notes\n", 100)), 0o600))
	for line, want := range map[string]string{
		"--listen " + taken: "--listen", "--metrics " + taken: "--metrics",
		"--database notes.txt": "not a database", "--database notes.txt/lobby.db": "not a directory", "--database .": "--database",
		"--database postgres://me:hunter2@/x?host=/nowhere": "--database",
	} {
		fails(t, line, want)
		fails(t, "--check "+line, want)
	}
}

func TestThePageHasEveryFlag(t *testing.T) {
	page, err := os.ReadFile("../../../docs/reference/lobby.md")
	check(t, err)
	model := newParser(&commands{}).Model
	for _, flag := range append(model.Flags, model.DefaultCmd.Flags...) {
		row := "| `--" + flag.Name + "` | " + flag.Default
		if flag.Name != "help" && !strings.Contains(string(page), row) {
			t.Errorf("docs/reference/lobby.md has no row that starts %q", row)
		}
	}
}
