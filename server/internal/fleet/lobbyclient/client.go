package lobbyclient

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"sync/atomic"

	"github.com/salient-net/salient/core/lobby"
)

// A Client calls the lobby for one run of one server. It makes each call once; the caller retries.
type Client struct {
	endpoint             *lobby.Endpoint
	credential, instance string
	sequence             atomic.Int64
}

// NewClient gives the server a new id, so that tickets from before a restart are not valid for it.
func NewClient(endpoint *lobby.Endpoint, credential string) *Client {
	return &Client{endpoint: endpoint, credential: credential, instance: NewID()}
}

// ServerID is the id that this server's tickets name.
func (c *Client) ServerID() string { return ServerID(c.credential, c.instance) }

// Heartbeat registers the server or keeps it listed. Call it in the order that the beats were taken.
func (c *Client) Heartbeat(ctx context.Context, beat Heartbeat) (Reply, error) {
	return c.HeartbeatOver(ctx, nil, beat)
}

// HeartbeatOver is Heartbeat by another way to the same lobby. Nil is the usual one.
func (c *Client) HeartbeatOver(ctx context.Context, endpoint *lobby.Endpoint, beat Heartbeat) (reply Reply, err error) {
	beat.Instance = c.instance
	beat.Sequence = c.sequence.Add(1)
	err = cmp.Or(endpoint, c.endpoint).Call(ctx, http.MethodPost, "/v1/fleet/heartbeat", c.credential, beat, &reply)
	return reply, err
}

// Deregister takes the server off the list. Results can still be sent.
func (c *Client) Deregister(ctx context.Context) error {
	return c.endpoint.Call(ctx, http.MethodPost, "/v1/fleet/farewell", c.credential, Farewell{c.instance}, nil)
}

// Report stores a result, which counts once however often it is sent, and by whichever start of the
// server. Without an error it is on the lobby's disk.
func (c *Client) Report(ctx context.Context, result lobby.Match) (receipt Receipt, err error) {
	err = c.endpoint.Call(ctx, http.MethodPost, "/v1/fleet/results", c.credential, result, &receipt)
	if err == nil && receipt.ID != result.ID {
		err = errors.New("the answer is not a lobby's receipt for this match")
	}
	return receipt, err
}

// Unacceptable reports whether the lobby refused the content of a request, so that sending it again is of no use.
// After any other error, including a wrong credential, keep the result and try later.
func Unacceptable(err error) bool {
	refused, ok := errors.AsType[*lobby.Error](err)
	return ok && (refused.Code == "invalid" || refused.Code == "too_large")
}
