package agones

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	portVariable = "AGONES_SDK_HTTP_PORT"
	// gamePort names the port that players use. If none has that name, it is the first.
	gamePort = "game"
	// voicePort names the port of the server's own voice relay.
	voicePort = "voice"
	// playersCounter is the Counter that the GameServer must declare, to have its player count shown.
	playersCounter = "players"

	callLimit      = 2 * time.Second
	maxAnswerBytes = 2 << 20
)

// Find returns the sidecar's URL, or nothing outside Agones.
func Find(environ []string) (string, error) {
	port := lookUp(environ, portVariable)
	if port == "" {
		return "", nil
	}
	if number, err := strconv.ParseUint(port, 10, 16); err != nil || number == 0 {
		return "", fmt.Errorf("%s is %.32q, and must be a port from 1 to 65535", portVariable, port)
	}
	return "http://127.0.0.1:" + port, nil
}

func lookUp(environ []string, name string) (value string) {
	for _, entry := range environ {
		if found, ok := strings.CutPrefix(entry, name+"="); ok {
			value = found
		}
	}
	return value
}

// A gameServer has the fields of the SDK's GameServer message that are used here.
type gameServer struct {
	ObjectMeta struct {
		Name              string            `json:"name"`
		Labels            map[string]string `json:"labels"`
		DeletionTimestamp int64             `json:"deletion_timestamp,string"`
	} `json:"object_meta"`
	Status struct {
		State     string `json:"state"`
		Address   string `json:"address"`
		Addresses []struct {
			Type    string `json:"type"`
			Address string `json:"address"`
		} `json:"addresses"`
		Ports []struct {
			Name string `json:"name"`
			Port int    `json:"port"`
		} `json:"ports"`
	} `json:"status"`
}

// hosts returns where players reach the server: Agones's choice, and the node's address in the other IP family if that
// is as public. IPv4 comes first.
func (g *gameServer) hosts() []string {
	chosen, err := netip.ParseAddr(g.Status.Address)
	if g.Status.Address == "" {
		return nil
	} else if err != nil {
		return []string{g.Status.Address}
	}
	types := []string{"ExternalIP", "InternalIP"}
	for _, a := range g.Status.Addresses {
		if a.Type == "ExternalIP" {
			types = types[:1]
		}
	}
	for _, a := range g.Status.Addresses {
		other, err := netip.ParseAddr(a.Address)
		switch {
		case err != nil || other.Is4() == chosen.Is4() || !slices.Contains(types, a.Type):
		case other.Is4():
			return []string{a.Address, g.Status.Address}
		default:
			return []string{g.Status.Address, a.Address}
		}
	}
	return []string{g.Status.Address}
}

// gamePort is empty while it is unknown.
func (g *gameServer) gamePort() (port string) {
	for _, p := range g.Status.Ports {
		if p.Name == gamePort || port == "" && p.Name != voicePort {
			port = strconv.Itoa(p.Port)
		}
	}
	return port
}

// voicePort is 0 if the GameServer has none.
func (g *gameServer) voicePort() uint16 {
	for _, p := range g.Status.Ports {
		if p.Name == voicePort {
			return uint16(p.Port)
		}
	}
	return 0
}

// A sidecar makes single calls to the SDK's REST gateway.
type sidecar struct {
	url    string
	client *http.Client
}

// signal makes a call that has no arguments. It sends an empty object, as the sidecar refuses an empty body.
func (s sidecar) signal(ctx context.Context, path string) error {
	return s.call(ctx, http.MethodPost, path, struct{}{})
}

func (s sidecar) setLabel(ctx context.Context, key, value string) error {
	return s.call(ctx, http.MethodPut, "/metadata/label", map[string]string{"key": key, "value": value})
}

func (s sidecar) setPlayers(ctx context.Context, count, capacity int) error {
	return s.call(ctx, http.MethodPatch, "/v1beta1/counters/"+playersCounter, map[string]string{"count": strconv.Itoa(count), "capacity": strconv.Itoa(capacity)})
}

func (s sidecar) call(ctx context.Context, method, path string, in any) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	body, err := request(ctx, s.client, method, s.url+path, "", in)
	if err != nil {
		return err
	}
	defer body.Close()
	_, err = io.Copy(io.Discard, io.LimitReader(body, maxAnswerBytes))
	return err
}

// watch calls changed with the current GameServer, and again after each change, until the stream breaks.
func (s sidecar) watch(ctx context.Context, changed func(*gameServer)) error {
	body, err := request(ctx, s.client, http.MethodGet, s.url+"/watch/gameserver", "", nil)
	if err != nil {
		return err
	}
	defer body.Close()
	lines := bufio.NewScanner(body)
	for lines.Buffer(nil, maxAnswerBytes); lines.Scan(); {
		var message struct {
			Result *gameServer `json:"result"`
		}
		if err := json.Unmarshal(lines.Bytes(), &message); err != nil || message.Result == nil {
			return errors.Join(fmt.Errorf("the sidecar sent %.200q in place of a GameServer", lines.Bytes()), err)
		}
		changed(message.Result)
	}
	return errors.Join(errors.New("the sidecar's stream ended"), lines.Err())
}

// request returns the body of a success. The sidecar and Kubernetes both explain a failure in "message".
func request(ctx context.Context, client *http.Client, method, url, bearer string, in any) (_ io.ReadCloser, err error) {
	var data []byte
	if in != nil {
		if data, err = json.Marshal(in); err != nil {
			return nil, err
		}
	}
	r, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	r.Header.Set("Content-Type", "application/json")
	r.Header.Set("Accept", "application/json")
	if bearer != "" {
		r.Header.Set("Authorization", "Bearer "+bearer)
	}
	response, err := client.Do(r)
	if err != nil {
		return nil, err
	}
	if response.StatusCode == http.StatusOK || response.StatusCode == http.StatusCreated {
		return response.Body, nil
	}
	defer response.Body.Close()
	var failure struct {
		Message string `json:"message"`
	}
	_ = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&failure) // with no message, the error has the status alone
	return nil, fmt.Errorf("%s %s: %s %.400q", method, r.URL.Path, response.Status, failure.Message)
}
