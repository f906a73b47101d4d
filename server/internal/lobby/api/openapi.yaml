openapi: 3.0.3
info:
  title: Salient lobby
  version: "1"
  description: >-
    Puts players into servers and remembers their matches. Success is always 200. Lengths are limited
    in bytes of UTF-8, and no text may hold a control character. Later releases may add fields to any answer.
paths:
  /healthz:
    get:
      summary: Whether the lobby can write to its database
      security: []
      responses:
        "200":
          description: It can.
          content:
            application/json:
              schema: {type: object, required: [status], properties: {status: {type: string, enum: [ok]}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/openapi.yaml:
    get:
      summary: This file
      security: []
      responses:
        "200": {description: The file., content: {application/yaml: {}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/guests:
    post:
      summary: Make a guest account and sign in
      description: The answer has the account's secret, which is told this once.
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/NewGuest"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/session:
    post:
      summary: Sign a guest in again
      security: []
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Guest"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Sign out
      description: A player's last session takes them out of the queue and their party.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Nothing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/studio/sessions:
    post:
      summary: Vouch for a player
      description: The studio's login service calls this, and hands the token to the game.
      security: [{studio: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Voucher"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/profile:
    get:
      summary: The player's profile
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}}
        default: {$ref: "#/components/responses/Error"}
    patch:
      summary: Change the fields that are given
      description: The name of a player whom a studio vouches for cannot be changed here.
      security: [{session: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/ProfileChange"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Profile"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/account:
    get:
      summary: All that the lobby holds on the player
      description: Each page has up to 200 of their matches, and all the rest. A page a second is allowed, in bursts of 30.
      security: [{session: []}]
      parameters:
        - {$ref: "#/components/parameters/cursor"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Export"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Delete the account for good
      description: Its name is replaced in every match, and its sessions end. No ban or mute is lifted.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Deletion"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/party:
    get:
      summary: The player's party
      description: 404 for a player who is in none.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Party"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Make a party and lead it
      description: The player leaves any other.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Party"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/party/members:
    post:
      summary: Join a party by its code
      description: Any change of members ends a party's search.
      security: [{session: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Invitation"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Party"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/party/members/{id}:
    delete:
      summary: Leave the party, or as its leader remove a member
      description: Removing someone else gives the party a new code.
      security: [{session: []}]
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Nothing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/servers:
    get:
      summary: The server list
      description: In the order of ids, and up to half a second old.
      security: []
      parameters:
        - {name: region, in: query, schema: {type: string}, description: Only this region.}
        - {name: mode, in: query, schema: {type: string}, description: Only this mode.}
        - {name: map, in: query, schema: {type: string}, description: Only this map.}
        - {name: address, in: query, schema: {type: string}, description: Only the server that has this HOST:PORT as one of its addresses.}
        - {name: protocol, in: query, schema: {type: integer, minimum: 1, maximum: 65535}, description: Only this protocol.}
        - {name: simulation, in: query, schema: {type: integer, format: int64, minimum: 1, maximum: 4294967295}, description: Only this simulation.}
        - {name: game, in: query, schema: {type: string}, description: Only this game version. Empty means servers with none., allowEmptyValue: true}
        - {name: game_hash, in: query, schema: {$ref: "#/components/schemas/GameHash"}, description: Only this game. Empty means the built-in one., allowEmptyValue: true}
        - {name: locked, in: query, schema: {type: boolean}, description: With a password or without.}
        - {name: has_room, in: query, schema: {type: boolean}, description: With a free seat or without.}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/ServerPage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/servers/{id}/join:
    post:
      summary: Take seats on a listed server
      description: >-
        A leader brings the party, whose members find their tickets at GET /v1/queue. For a full server it gives
        tickets to VIPs, and to anyone while the server's own queue has room.
      security: [{session: []}]
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {name: alone, in: query, schema: {type: boolean}, description: "One seat, for the caller, who may be any member of a party."}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Placement"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/queue:
    post:
      summary: Start a search
      description: >-
        For a player alone or a party's leader. Repeating the same search keeps its place, but gives up a
        placement. So if the answer is lost, poll before you try again.
      security: [{session: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Search"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}
    get:
      summary: How the search stands
      description: Ask again after poll_after_ms.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Status"}}}}
        default: {$ref: "#/components/responses/Error"}
    delete:
      summary: Cancel
      description: Ends the search of the whole party, and forgets the player's own placement.
      security: [{session: []}]
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Nothing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/players/{id}:
    get:
      summary: A player's statistics
      security: []
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Stats"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/players/{id}/matches:
    get:
      summary: A player's matches
      description: Newest first, each with that player's lines alone, as far back as this lobby keeps them.
      security: []
      parameters:
        - {$ref: "#/components/parameters/id"}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/MatchPage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/matches/{id}:
    get:
      summary: A match with all its lines
      description: It has none once it is older than the history that this lobby keeps.
      security: []
      parameters:
        - {$ref: "#/components/parameters/id"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Match"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/leaderboard:
    get:
      summary: The best players
      security: []
      parameters:
        - {name: by, in: query, schema: {type: string, enum: [score, kills, wins], default: score}, description: What to rank by.}
        - {$ref: "#/components/parameters/cursor"}
        - {$ref: "#/components/parameters/limit"}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/StatsPage"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/totals:
    get:
      summary: The sums over every line of every match
      security: []
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Totals"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/fleet/heartbeat:
    post:
      summary: Register a server, or keep it listed
      description: Every 5 seconds. The fleet's routes skip fields that they do not know.
      security: [{server: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Heartbeat"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/HeartbeatReply"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/fleet/farewell:
    post:
      summary: Take a server off the list for good
      security: [{server: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Farewell"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Nothing"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/fleet/results:
    post:
      summary: Store a finished match
      description: It counts once, however often it is sent.
      security: [{server: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Match"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Receipt"}}}}
        default: {$ref: "#/components/responses/Error"}
  /v1/fleet/sanctions:
    get:
      summary: The bans, mutes and VIPs that hold on the caller's servers
      description: What has changed after the cursor. With no cursor, or one that is of no use, it starts the whole list.
      security: [{server: []}]
      parameters:
        - {name: cursor, in: query, schema: {type: string, maxLength: 128}, description: The "cursor" of the last answer., allowEmptyValue: true}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/SanctionPage"}}}}
        default: {$ref: "#/components/responses/Error"}
    post:
      summary: Give or lift sanctions of the caller's source
      description: Each change counts once, however often it is sent. 10 changes a second are allowed, in bursts of 1,000.
      security: [{server: []}]
      requestBody: {required: true, content: {application/json: {schema: {$ref: "#/components/schemas/Changes"}}}}
      responses:
        "200": {description: Done., content: {application/json: {schema: {$ref: "#/components/schemas/Outcomes"}}}}
        default: {$ref: "#/components/responses/Error"}
components:
  securitySchemes:
    session: {type: http, scheme: bearer, description: The token of a player's session.}
    server: {type: http, scheme: bearer, description: From "salient-lobby credential add server NAME".}
    studio: {type: http, scheme: bearer, description: From "salient-lobby credential add studio NAME".}
  parameters:
    id: {name: id, in: path, required: true, schema: {$ref: "#/components/schemas/ID"}}
    cursor: {name: cursor, in: query, schema: {type: string}, description: The "next" of the page before., allowEmptyValue: true}
    limit: {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 200, default: 50}}
  responses:
    Error:
      description: Nothing was changed, except that after a 503 it is not known. 429 and 503 carry Retry-After.
      content: {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
  schemas:
    ID: {type: string, pattern: "^[0-9a-f]{32}$"}
    Name: {type: string, minLength: 1, maxLength: 768, description: "At most 32 characters, in 192 bytes, once it is normalized: to NFC, with single spaces and nothing invisible."}
    Label: {type: string, maxLength: 32}
    Title: {type: string, maxLength: 256}
    Key: {type: string, pattern: "^[0-9a-fA-F]{64}$", description: A server's public key. The client pins it.}
    Count: {type: integer, minimum: 0, maximum: 2147483647}
    Score: {type: integer, minimum: -2147483647, maximum: 2147483647}
    Sum: {type: integer, format: int64}
    Time: {type: string, format: date-time}
    Until: {type: string, format: date-time, description: Left out if there is no end.}
    Kind: {type: string, enum: [ban, mute, vip]}
    Note: {type: string, maxLength: 128}
    OtherAddress: {type: string, description: "Only for a server with two addresses. If one is of the family that the request came over, that is the address."}
    Nothing: {type: object}
    Error:
      type: object
      required: [code, error]
      properties:
        code: {type: string, enum: [invalid, unauthorized, forbidden, banned, not_found, wrong_method, cut_off, full, party_too_large, too_large, too_often, unavailable]}
        error: {type: string, description: For people.}
        field: {type: string, description: The part of the request that was wrong.}
        ban: {$ref: "#/components/schemas/Sanction"}
    Version:
      type: object
      description: All parts must match for a client and a server to play together.
      required: [protocol, simulation]
      properties:
        protocol: {type: integer, minimum: 1, maximum: 65535}
        simulation: {type: integer, format: int64, minimum: 1, maximum: 4294967295}
        game: {$ref: "#/components/schemas/Label"}
        game_hash: {$ref: "#/components/schemas/GameHash"}
    GameHash: {type: string, pattern: "^([0-9a-f]{16})?$", description: "The hash of a game's declaration. Empty or left out for the built-in game."}
    GameName: {type: string, maxLength: 64, description: Left out for the built-in game.}
    NewGuest:
      type: object
      required: [name]
      properties:
        name: {$ref: "#/components/schemas/Name"}
    Guest:
      type: object
      required: [id, secret]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        secret: {type: string}
    Voucher:
      type: object
      required: [subject, name]
      properties:
        subject: {type: string, minLength: 1, maxLength: 256, description: The studio's own lasting id for the player.}
        name: {$ref: "#/components/schemas/Name"}
    Session:
      type: object
      required: [token, expires_in_s, profile]
      properties:
        token: {type: string}
        expires_in_s: {$ref: "#/components/schemas/Count"}
        profile: {$ref: "#/components/schemas/Profile"}
        secret: {type: string, description: Only for a new guest.}
    Profile:
      type: object
      required: [id, name, loadout, cosmetics]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {$ref: "#/components/schemas/Name"}
        loadout: {$ref: "#/components/schemas/Label"}
        cosmetics: {type: string, maxLength: 64}
    ProfileChange:
      type: object
      properties:
        name: {$ref: "#/components/schemas/Name"}
        loadout: {$ref: "#/components/schemas/Label"}
        cosmetics: {type: string, maxLength: 64}
    Party:
      type: object
      required: [code, members]
      properties:
        code: {type: string}
        members: {type: array, items: {$ref: "#/components/schemas/Member"}, maxItems: 32, description: The leader is first.}
    Member:
      type: object
      required: [id, name]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {$ref: "#/components/schemas/Name"}
    Invitation:
      type: object
      required: [code]
      properties:
        code: {type: string, description: Ten letters and digits in either case.}
    Server:
      type: object
      required: [id, name, address, key, region, mode, map, version, players, reserved, capacity, locked]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {$ref: "#/components/schemas/Title"}
        address: {type: string}
        other_address: {$ref: "#/components/schemas/OtherAddress"}
        key: {$ref: "#/components/schemas/Key"}
        region: {$ref: "#/components/schemas/Label"}
        mode: {$ref: "#/components/schemas/Label"}
        map: {$ref: "#/components/schemas/Title"}
        version: {$ref: "#/components/schemas/Version"}
        game_name: {$ref: "#/components/schemas/GameName"}
        teams: {type: integer, minimum: 0, maximum: 16, description: "How many the match in play has, or 0 in a free-for-all."}
        players: {type: integer, description: Without the server's own bots.}
        reserved: {type: integer, description: Seats of those who are on their way.}
        capacity: {$ref: "#/components/schemas/Count"}
        locked: {type: boolean, description: It wants its password as well as a ticket.}
        vip_seats: {type: integer, description: "Free seats that are kept for VIPs, which capacity leaves out."}
        queued: {type: integer, description: Players in the server's own queue.}
        queue_length: {type: integer, description: How many may wait there.}
        voice: {type: boolean, description: It has voice chat.}
    Search:
      type: object
      description: An empty region or mode means any.
      required: [version]
      properties:
        region: {$ref: "#/components/schemas/Label"}
        mode: {$ref: "#/components/schemas/Label"}
        version: {$ref: "#/components/schemas/Version"}
    Status:
      type: object
      description: A player is idle again once the ticket is used or has expired, or its server has gone.
      required: [state, waited_s, poll_after_ms]
      properties:
        state: {type: string, enum: [idle, waiting, placed]}
        waited_s: {$ref: "#/components/schemas/Count"}
        poll_after_ms: {$ref: "#/components/schemas/Count"}
        placement: {$ref: "#/components/schemas/Placement"}
    Placement:
      type: object
      required: [server_id, address, key, team, ticket, expires_in_s]
      properties:
        server_id: {$ref: "#/components/schemas/ID"}
        address: {type: string}
        other_address: {$ref: "#/components/schemas/OtherAddress"}
        key: {$ref: "#/components/schemas/Key"}
        team: {type: integer, minimum: 0, maximum: 17, description: "17 is everyone's in a free-for-all. 0 is for a full server, which chooses."}
        ticket: {type: string, description: Goes to the server as it is.}
        expires_in_s: {$ref: "#/components/schemas/Count"}
    Stats:
      type: object
      required: [id, name, matches, wins, unfinished, kills, deaths, score, played_s]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        name: {$ref: "#/components/schemas/Name"}
        matches: {$ref: "#/components/schemas/Sum"}
        wins: {$ref: "#/components/schemas/Sum"}
        unfinished: {type: integer, format: int64, minimum: 0, description: "Those of the matches that were cut short, and so neither won, lost nor drawn."}
        kills: {$ref: "#/components/schemas/Sum"}
        deaths: {$ref: "#/components/schemas/Sum"}
        score: {$ref: "#/components/schemas/Sum"}
        played_s: {$ref: "#/components/schemas/Sum"}
        rank: {type: integer, minimum: 1, description: Only on the leaderboard.}
    Totals:
      type: object
      description: Players without an account count too.
      required: [matches, lines, kills, deaths, score, played_s]
      properties:
        matches: {$ref: "#/components/schemas/Sum"}
        lines: {$ref: "#/components/schemas/Sum"}
        kills: {$ref: "#/components/schemas/Sum"}
        deaths: {$ref: "#/components/schemas/Sum"}
        score: {$ref: "#/components/schemas/Sum"}
        played_s: {$ref: "#/components/schemas/Sum"}
    Match:
      type: object
      description: Its id is random, and made by the server.
      required: [id, server_name, region, mode, map, ended_at, duration_s, winner, scores, lines]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        server_name: {$ref: "#/components/schemas/Title"}
        region: {$ref: "#/components/schemas/Label"}
        mode: {$ref: "#/components/schemas/Label"}
        map: {$ref: "#/components/schemas/Title"}
        ended_at: {type: string, format: date-time}
        duration_s: {$ref: "#/components/schemas/Count"}
        unfinished: {type: boolean, description: "True for a match that was cut short, and left out for any other."}
        game_name: {$ref: "#/components/schemas/GameName"}
        game_hash: {$ref: "#/components/schemas/GameHash"}
        winner: {type: integer, minimum: 0, maximum: 16, description: "The winning team. 0 is a draw, unless the match is unfinished or has a winner_name."}
        winner_name: {type: string, maxLength: 192, description: Left out unless one player has won.}
        scores: {type: array, items: {$ref: "#/components/schemas/Score"}, maxItems: 16, description: "One for each team, so none for a free-for-all."}
        lines: {type: array, items: {$ref: "#/components/schemas/Line"}, maxItems: 2048, nullable: true}
    Line:
      type: object
      description: A player may have several. The last says which team they ended on.
      required: [name, team, kills, deaths, score, played_s]
      properties:
        player_id: {type: string, description: "Left out for a player without an account. One who has deleted theirs has the name Deleted player."}
        name: {type: string, maxLength: 192}
        team: {type: integer, minimum: 0, maximum: 17, description: 17 is everyone's in a free-for-all.}
        winner: {type: boolean, description: "True for the one player who has won, and left out for any other."}
        kills: {$ref: "#/components/schemas/Count"}
        deaths: {$ref: "#/components/schemas/Count"}
        score: {$ref: "#/components/schemas/Score"}
        played_s: {$ref: "#/components/schemas/Count"}
    ServerPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Server"}}
        next: {type: string, description: Left out on the last page.}
    StatsPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Stats"}}
        next: {type: string, description: Left out on the last page.}
    MatchPage:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {$ref: "#/components/schemas/Match"}}
        next: {type: string, description: Left out on the last page.}
    Heartbeat:
      type: object
      description: teams, joining, redeemed and clock_ms must be of one instant.
      required: [instance, sequence, state, name, address, key, region, mode, map, version, locked, capacity, teams, joining, clock_ms]
      properties:
        instance: {type: string, pattern: "^[0-9a-f]{32}$", description: Random for each start. With the credential it gives the server's id.}
        sequence: {type: integer, format: int64, minimum: 1, description: One that is overtaken by a higher changes nothing.}
        state: {type: string, enum: [standby, open, draining]}
        name: {$ref: "#/components/schemas/Title"}
        address: {type: string, description: "HOST:PORT. With no host, or [::], the caller's, of which one is remembered for each IP family. With 0.0.0.0, only for IPv4."}
        other_address: {type: string, description: A second HOST:PORT. Both then need a host.}
        key: {$ref: "#/components/schemas/Key"}
        region: {$ref: "#/components/schemas/Label"}
        mode: {$ref: "#/components/schemas/Label"}
        map: {$ref: "#/components/schemas/Title"}
        version: {$ref: "#/components/schemas/Version"}
        locked: {type: boolean}
        capacity: {type: integer, minimum: 1, maximum: 512}
        vip_seats: {type: integer, minimum: 0, maximum: 512, description: "Free seats that are kept for VIPs, which capacity leaves out."}
        own_vips: {type: boolean, description: The server lists VIPs whom the lobby does not know.}
        queued: {type: integer, minimum: 0, maximum: 65535}
        queue_length: {type: integer, minimum: 0, maximum: 65535}
        voice: {type: boolean}
        teams: {type: array, items: {type: integer, minimum: 0, maximum: 65535}, maxItems: 16, description: "Seats taken on each team, so empty in a free-for-all."}
        game_name: {$ref: "#/components/schemas/GameName"}
        joining: {type: integer, minimum: 0, maximum: 65535, description: Seats taken on none of those teams.}
        barred: {type: array, items: {$ref: "#/components/schemas/ID"}, maxItems: 256, description: Players whom its bans keep out. The queue places them elsewhere.}
        redeemed: {type: array, items: {$ref: "#/components/schemas/ID"}, maxItems: 1024, description: Tickets used since the last answer.}
        clock_ms: {type: integer, format: int64, minimum: 0, description: The server refuses every ticket that expired before this time of now_ms.}
    HeartbeatReply:
      type: object
      required: [server_id, keys, now_ms]
      properties:
        server_id: {$ref: "#/components/schemas/ID"}
        keys: {type: array, items: {type: string, format: byte}, minItems: 1, description: The Ed25519 keys that sign tickets.}
        now_ms: {type: integer, format: int64, description: "The time by which tickets expire. It began as the Unix time, and ignores a clock that is set."}
        date_ms: {type: integer, format: int64, description: The Unix time by which to date results.}
        sanctions: {type: string, description: "The version of the sanctions. When it changes, read /v1/fleet/sanctions."}
    Farewell:
      type: object
      required: [instance]
      properties:
        instance: {$ref: "#/components/schemas/ID"}
    Receipt:
      type: object
      required: [id, repeat]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        repeat: {type: boolean, description: It was stored before and nothing was counted now.}
    Sanction:
      type: object
      description: As its player sees it.
      required: [kind, reason, since, fleet_wide]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        reason: {$ref: "#/components/schemas/Note"}
        since: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Until"}
        fleet_wide: {type: boolean, description: False if it holds only on the servers of the host who gave it.}
    SanctionChange:
      type: object
      required: [at, kind, lift, reason]
      properties:
        at: {$ref: "#/components/schemas/Time"}
        kind: {$ref: "#/components/schemas/Kind"}
        lift: {type: boolean}
        reason: {$ref: "#/components/schemas/Note"}
        until: {$ref: "#/components/schemas/Until"}
    Export:
      type: object
      required: [profile, created_at, sessions, seats, stats, sanctions, sanction_history, matches]
      properties:
        profile: {$ref: "#/components/schemas/Profile"}
        created_at: {$ref: "#/components/schemas/Time"}
        subject: {type: string, description: The studio's id for the player. Left out for a guest.}
        idle_since: {type: string, format: date-time, description: When a guest who may yet expire last signed in.}
        sessions: {type: array, items: {$ref: "#/components/schemas/Time"}, description: When each ends.}
        party_code: {type: string}
        search: {$ref: "#/components/schemas/Search"}
        seats: {type: array, items: {$ref: "#/components/schemas/ID"}, description: The server of each ticket that is not used yet.}
        stats: {$ref: "#/components/schemas/Stats"}
        sanctions: {type: array, items: {$ref: "#/components/schemas/Sanction"}, description: Those in force.}
        sanction_history: {type: array, items: {$ref: "#/components/schemas/SanctionChange"}, maxItems: 1000, description: Newest first.}
        matches: {type: array, items: {$ref: "#/components/schemas/Match"}, maxItems: 200, description: "Newest first, with no other player's line or name."}
        next: {type: string, description: Left out on the last page.}
    Deletion:
      type: object
      required: [sanctioned]
      properties:
        sanctioned: {type: boolean, description: "A ban or a mute is in force. While one is, a guest's secret signs in to an empty account with the same id."}
    FleetSanction:
      type: object
      required: [kind, identity, since, source]
      properties:
        kind: {$ref: "#/components/schemas/Kind"}
        identity: {type: string, description: "account:ID or key:HASH."}
        name: {$ref: "#/components/schemas/Note"}
        reason: {$ref: "#/components/schemas/Note"}
        by: {type: string, maxLength: 128, description: Who gave it. No other source is told.}
        since: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Until"}
        lifted: {type: boolean, description: It ends the source's sanction of that kind and identity.}
        source: {type: string, description: "operator, settings or host:NAME."}
    SanctionPage:
      type: object
      required: [source, reset, items, cursor, more, version, now]
      properties:
        source: {type: string, description: The caller's own.}
        reset: {type: boolean, description: "This starts the whole list, which replaces the caller's once its last page has come."}
        items: {type: array, items: {$ref: "#/components/schemas/FleetSanction"}, maxItems: 1000}
        cursor: {type: string}
        more: {type: boolean, description: Ask again at once.}
        version: {type: string, description: As the sanctions of a heartbeat's answer.}
        now: {$ref: "#/components/schemas/Time"}
    Change:
      type: object
      description: It is made at the time since. One whose fields are not as in a FleetSanction has the outcome invalid.
      required: [id, kind]
      properties:
        id: {$ref: "#/components/schemas/ID"}
        server: {type: string, description: "The server's name, for the history."}
        kind: {type: string}
        identity: {type: string}
        name: {type: string}
        reason: {type: string}
        by: {type: string}
        since: {$ref: "#/components/schemas/Time"}
        until: {$ref: "#/components/schemas/Until"}
        lifted: {type: boolean}
        source: {type: string, description: "Ignored, as the credential decides."}
    Changes:
      type: object
      required: [now, items]
      properties:
        now: {type: string, format: date-time, description: "The sender's clock, by which its times are corrected."}
        items: {type: array, items: {$ref: "#/components/schemas/Change"}, minItems: 1, maxItems: 100}
    Outcomes:
      type: object
      required: [items]
      properties:
        items: {type: array, items: {type: string, enum: [done, repeat, superseded, not_listed, full, invalid]}, description: One for each change.}
