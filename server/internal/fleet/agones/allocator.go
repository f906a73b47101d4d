package agones

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"strings"
	"time"

	"github.com/salient-net/salient/core/lobby"
	"github.com/salient-net/salient/server/internal/ops/backoff"
	"github.com/salient-net/salient/server/internal/ops/statefile"
)

const (
	// ServiceAccount is the folder in which Kubernetes gives a pod its token, its namespace and the
	// cluster's certificate.
	ServiceAccount = "/var/run/secrets/kubernetes.io/serviceaccount"

	allocationTimeout         = 10 * time.Second
	attempts, attemptInterval = 3, 250 * time.Millisecond
	maxTokenBytes             = 64 << 10
)

var (
	errNoneReady  = errors.New("no server of that kind is ready: see the FleetAutoscaler's buffer and maximum")
	errContention = errors.New("other allocations took the servers first")
)

// An Allocator creates GameServerAllocations in the cluster that it runs in. That takes one RBAC rule,
// where Agones's allocator service takes a client certificate, and is for callers outside the cluster.
type Allocator struct {
	url, tokenFile string
	client         *http.Client
}

// NewAllocator finds the cluster by a pod's variables and its service account's folder. It calls nothing.
// An empty namespace is the pod's own.
func NewAllocator(environ []string, account, namespace string) (*Allocator, error) {
	host := lookUp(environ, "KUBERNETES_SERVICE_HOST")
	port := lookUp(environ, "KUBERNETES_SERVICE_PORT")
	if host == "" || port == "" {
		return nil, errors.New("this is not a Kubernetes pod: KUBERNETES_SERVICE_HOST and KUBERNETES_SERVICE_PORT are not both set")
	}
	roots, err := statefile.Certificates(filepath.Join(account, "ca.crt"))
	if err == nil && namespace == "" {
		namespace, err = readWord(filepath.Join(account, "namespace"))
	}
	a := &Allocator{
		url:       "https://" + net.JoinHostPort(host, port) + "/apis/allocation.agones.dev/v1/namespaces/" + url.PathEscape(namespace) + "/gameserverallocations",
		tokenFile: filepath.Join(account, "token"),
		client:    &http.Client{Timeout: allocationTimeout, Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}, IdleConnTimeout: time.Minute}},
	}
	if err == nil {
		_, err = readWord(a.tokenFile)
	}
	if err != nil {
		return nil, fmt.Errorf("the pod's service account: %w", err)
	}
	return a, nil
}

func readWord(path string) (string, error) {
	text, err := statefile.ReadText(path, maxTokenBytes)
	return strings.TrimSpace(string(text)), err
}

// Allocate implements lobbyclient.Allocator. The allocated server learns of it from its sidecar, and tells the
// lobby.
func (a *Allocator) Allocate(ctx context.Context, search lobby.Search) error {
	// Agones chooses from a cache, which may learn of a ready server after the lobby does. No other
	// failure is tried again, as the allocation may have happened.
	for attempt := 1; ; attempt++ {
		err := a.ask(ctx, search)
		if attempt == attempts || !errors.Is(err, errNoneReady) && !errors.Is(err, errContention) || !backoff.Sleep(ctx, attemptInterval) {
			return err
		}
	}
}

func (a *Allocator) ask(ctx context.Context, search lobby.Search) error {
	token, err := readWord(a.tokenFile) // read each time, as Kubernetes replaces the token before it expires
	if err != nil {
		return err
	}
	type object = map[string]any
	body, err := request(ctx, a.client, http.MethodPost, a.url, token, object{
		"apiVersion": "allocation.agones.dev/v1", "kind": "GameServerAllocation",
		"spec": object{"scheduling": "Packed", "selectors": []object{{"matchLabels": selector(search), "gameServerState": ready}}},
	})
	if err != nil {
		return err
	}
	defer body.Close()
	var answer struct {
		Status struct {
			State string `json:"state"`
		} `json:"status"`
	}
	if err := json.NewDecoder(io.LimitReader(body, maxAnswerBytes)).Decode(&answer); err != nil {
		return fmt.Errorf("the answer is not a GameServerAllocation: %w", err)
	}
	switch answer.Status.State {
	case allocated:
		return nil
	case "UnAllocated":
		return errNoneReady
	case "Contention":
		return errContention
	}
	return fmt.Errorf("the allocation ended in the state %.32q", answer.Status.State)
}
