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
	"strconv"
	"strings"
	"time"
)

const (
	portVariable = "AGONES_SDK_HTTP_PORT"
	// gamePort names the port that players use. If none has that name, it is the first.
	gamePort = "game"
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

// public returns where players reach the server. It prefers an IPv4 address, as the game has no IPv6.
func (g *gameServer) public() (host, port string) {
	isIPv6 := func(text string) bool {
		ip, _ := netip.ParseAddr(text)
		return ip.Is6()
	}
	host = g.Status.Address
	for _, search := range []string{"ExternalIP", "InternalIP"} {
		for _, a := range g.Status.Addresses {
			if isIPv6(host) && a.Type == search && !isIPv6(a.Address) {
				host = a.Address
			}
		}
	}
	for i, p := range g.Status.Ports {
		if i == 0 || p.Name == gamePort {
			port = strconv.Itoa(p.Port)
		}
	}
	return host, port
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
