package lobby

import (
	"context"
	"net/http"
	"net/url"
)

// JoinAlone takes one seat on a server of the list, whether or not the player is in a party or leads it.
// It is for coming back to a match that the others have not left.
func (c *Client) JoinAlone(ctx context.Context, serverID string) (Placement, error) {
	return call[Placement](ctx, c, http.MethodPost, "/v1/servers/"+url.PathEscape(serverID)+"/join?alone=true", nil)
}
