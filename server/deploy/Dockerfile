# From the top of a checkout:
#   docker build -f server/deploy/Dockerfile --target server -t salient-server .
#   docker build -f server/deploy/Dockerfile --target lobby -t salient-lobby .

FROM golang:1.26-bookworm AS source
WORKDIR /src
RUN apt-get update && apt-get install -y --no-install-recommends xz-utils
COPY tools/scripts/c-library tools/scripts/install-enet tools/scripts/
RUN tools/scripts/install-enet
COPY go.mod go.sum LICENSE ./
RUN go mod download
COPY schema schema
COPY core core
COPY server server
COPY tools tools
# The salient command embeds the addon's bake scripts.
COPY godot_project/addons godot_project/addons

FROM source AS build-server
RUN go build -trimpath -ldflags=-s -o out/bin/ ./server/cmd/salient-server ./tools/cmd/salient
RUN tools/scripts/licences ./server/cmd/salient-server ./tools/cmd/salient >out/LICENSES.txt

FROM source AS build-lobby
RUN CGO_ENABLED=0 go build -trimpath -ldflags=-s -o out/bin/ ./server/cmd/salient-lobby
RUN CGO_ENABLED=0 tools/scripts/licences ./server/cmd/salient-lobby >out/LICENSES.txt

FROM debian:bookworm-slim AS base
COPY --from=source /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
RUN install -d -o 10001 -g 10001 -m 700 /var/lib/salient
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/salient
VOLUME /var/lib/salient

FROM base AS lobby
COPY --from=build-lobby /src/out/bin/ /usr/local/bin/
COPY --from=build-lobby /src/out/LICENSES.txt /usr/share/doc/salient/
# At this address the lobby starts only with TLS, a trusted proxy or --insecure-http.
ENV SALIENT_LOBBY_LISTEN=0.0.0.0:7780
EXPOSE 7780/tcp
ENTRYPOINT ["salient-lobby"]

FROM base AS server
COPY --from=build-server /src/out/bin/ /usr/local/bin/
COPY --from=build-server /src/out/LICENSES.txt /usr/share/doc/salient/
ENV SALIENT_STATE=/var/lib/salient/state
# Navigation meshes that the server has baked.
ENV XDG_CACHE_HOME=/var/lib/salient/cache
EXPOSE 7777/udp
ENTRYPOINT ["salient-server"]
