package lobby

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"time"
)

const minPollWait = 100 * time.Millisecond

// A Client calls the lobby as one player. Sign in before sharing it between goroutines.
type Client struct {
	Endpoint *Endpoint
	// Token is the session token, which signing in sets. Set it yourself if a studio's login service provides one.
	Token string
}

func call[T any](ctx context.Context, c *Client, method, path string, in any) (out T, err error) {
	err = c.Endpoint.Call(ctx, method, path, c.Token, in, &out)
	return out, err
}

func (c *Client) open(ctx context.Context, path string, in any) (Session, error) {
	session, err := call[Session](ctx, c, http.MethodPost, path, in)
	if err == nil {
		c.Token = session.Token
	}
	return session, err
}

// NewGuest makes an account and signs in. Keep the profile's ID and the secret for SignIn.
func (c *Client) NewGuest(ctx context.Context, name string) (Session, error) {
	return c.open(ctx, "/v1/guests", map[string]string{"name": name})
}

// SignIn opens a new session for a guest.
func (c *Client) SignIn(ctx context.Context, guest Guest) (Session, error) {
	return c.open(ctx, "/v1/session", guest)
}

// SignOut ends the session.
func (c *Client) SignOut(ctx context.Context) error {
	return c.Endpoint.Call(ctx, http.MethodDelete, "/v1/session", c.Token, nil, nil)
}

// Profile returns the player's profile.
func (c *Client) Profile(ctx context.Context) (Profile, error) {
	return call[Profile](ctx, c, http.MethodGet, "/v1/profile", nil)
}

// ChangeProfile returns the profile as it is afterwards.
func (c *Client) ChangeProfile(ctx context.Context, change ProfileChange) (Profile, error) {
	return call[Profile](ctx, c, http.MethodPatch, "/v1/profile", change)
}

// Servers returns a page of the server list. The query holds the route's filters, cursor and limit.
func (c *Client) Servers(ctx context.Context, query url.Values) (Page[Server], error) {
	return call[Page[Server]](ctx, c, http.MethodGet, "/v1/servers?"+query.Encode(), nil)
}

// Join reserves slots on a listed server, for the player and the party that they lead. For a full server it gives a
// ticket to a VIP, and to anyone while the server's own queue has room.
func (c *Client) Join(ctx context.Context, serverID string) (Placement, error) {
	return call[Placement](ctx, c, http.MethodPost, "/v1/servers/"+url.PathEscape(serverID)+"/join", nil)
}

// JoinAlone reserves one slot on a listed server, whatever party the player is in. Use it to rejoin a match
// that the rest of the party is still playing.
func (c *Client) JoinAlone(ctx context.Context, serverID string) (Placement, error) {
	return call[Placement](ctx, c, http.MethodPost, "/v1/servers/"+url.PathEscape(serverID)+"/join?alone=true", nil)
}

// NewParty creates a party that the player leads. They leave any other party.
func (c *Client) NewParty(ctx context.Context) (Party, error) {
	return call[Party](ctx, c, http.MethodPost, "/v1/party", nil)
}

// JoinParty joins the party with that code. The player leaves any other party.
func (c *Client) JoinParty(ctx context.Context, code string) (Party, error) {
	return call[Party](ctx, c, http.MethodPost, "/v1/party/members", map[string]string{"code": code})
}

// Party returns the party that the player is in.
func (c *Client) Party(ctx context.Context) (Party, error) {
	return call[Party](ctx, c, http.MethodGet, "/v1/party", nil)
}

// RemoveFromParty removes a member. Any player may pass their own ID to leave; the leader may pass any member's.
func (c *Client) RemoveFromParty(ctx context.Context, playerID string) error {
	return c.Endpoint.Call(ctx, http.MethodDelete, "/v1/party/members/"+url.PathEscape(playerID), c.Token, nil, nil)
}

// Queue starts a search for the player and the party that they lead.
func (c *Client) Queue(ctx context.Context, search Search) (Status, error) {
	return call[Status](ctx, c, http.MethodPost, "/v1/queue", search)
}

// Status returns the current state of the player's search.
func (c *Client) Status(ctx context.Context) (Status, error) {
	return call[Status](ctx, c, http.MethodGet, "/v1/queue", nil)
}

// Cancel ends the search of the player's whole party, and withdraws the player's own placement.
func (c *Client) Cancel(ctx context.Context) error {
	return c.Endpoint.Call(ctx, http.MethodDelete, "/v1/queue", c.Token, nil, nil)
}

// QuickPlay queues and waits for a placement, until ctx ends. It retries while the lobby is down or busy,
// queues again if it is dropped from the queue, and cancels the search when it gives up.
func (c *Client) QuickPlay(ctx context.Context, search Search) (Placement, error) {
	placement, err := c.await(ctx, &search)
	if err != nil && ctx.Err() != nil {
		brief, cancel := context.WithTimeout(context.WithoutCancel(ctx), time.Second)
		defer cancel()
		_ = c.Cancel(brief) // if this fails, the queue entry times out
	}
	return placement, err
}

// Follow waits for a placement as a party member, whose leader does the queueing or joining.
func (c *Client) Follow(ctx context.Context) (Placement, error) { return c.await(ctx, nil) }

func (c *Client) await(ctx context.Context, search *Search) (Placement, error) {
	for state := Idle; ; {
		var status Status
		var err error
		if state == Idle && search != nil {
			status, err = c.Queue(ctx, *search)
			// The request may have succeeded although its response was lost, and the party may be placed by
			// now. Queueing again would send the leader to another server, so the next step is to ask for the status.
			if refused, ok := errors.AsType[*Error](err); !ok || refused.Status >= http.StatusInternalServerError {
				state = Waiting
			}
		} else {
			status, err = c.Status(ctx)
		}
		wait := time.Second
		switch refused, ok := errors.AsType[*Error](err); {
		case err == nil && status.Placement != nil:
			return *status.Placement, nil
		case err == nil:
			state, wait = status.State, max(clampWait(status.PollAfterMs, time.Millisecond), minPollWait)
		case ok && !refused.Temporary():
			return Placement{}, err
		case ok:
			wait = max(wait, refused.RetryAfter)
		}
		select {
		case <-ctx.Done():
			return Placement{}, errors.Join(ctx.Err(), err)
		case <-time.After(wait):
		}
	}
}

// Stats returns any player's record.
func (c *Client) Stats(ctx context.Context, playerID string) (Stats, error) {
	return call[Stats](ctx, c, http.MethodGet, "/v1/players/"+url.PathEscape(playerID), nil)
}

// Matches returns a page of a player's matches, newest first, each with that player's lines alone.
func (c *Client) Matches(ctx context.Context, playerID string, query url.Values) (Page[Match], error) {
	return call[Page[Match]](ctx, c, http.MethodGet, "/v1/players/"+url.PathEscape(playerID)+"/matches?"+query.Encode(), nil)
}

// Match returns a result with all its lines.
func (c *Client) Match(ctx context.Context, id string) (Match, error) {
	return call[Match](ctx, c, http.MethodGet, "/v1/matches/"+url.PathEscape(id), nil)
}

// Leaderboard returns a page of the best players. The query holds by, cursor and limit.
func (c *Client) Leaderboard(ctx context.Context, query url.Values) (Page[Stats], error) {
	return call[Page[Stats]](ctx, c, http.MethodGet, "/v1/leaderboard?"+query.Encode(), nil)
}

// Totals returns the sums over every match.
func (c *Client) Totals(ctx context.Context) (Totals, error) {
	return call[Totals](ctx, c, http.MethodGet, "/v1/totals", nil)
}
