# The images. "./build.sh package" makes them from the stages that start FROM scratch, with no Docker engine, so those
# stages hold only what tools/images can read. With an engine, from the top of a checkout:
#   docker build -f server/deploy/Dockerfile --target server -t salient-server .

FROM golang:1.26-bookworm AS files
WORKDIR /src
RUN apt-get update && apt-get install -y --no-install-recommends xz-utils
COPY . .
RUN GOFLAGS=-trimpath tools/scripts/for-target "linux-$(go env GOARCH)" tools/scripts/package-programs /programs
RUN tools/scripts/image-files /programs/*.tar.gz /images
RUN chown 10001:10001 /images/*/var/lib/salient

FROM scratch AS lobby
COPY --from=files /images/lobby /
# A number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /var/lib/salient
VOLUME /var/lib/salient
ENV PATH=/usr/local/bin
# At this address the lobby starts only with TLS, a trusted proxy or --insecure-http.
ENV SALIENT_LOBBY_LISTEN=:7780
EXPOSE 7780/tcp
ENTRYPOINT ["salient-lobby"]

FROM scratch AS voice
COPY --from=files /images/voice /
USER 10001:10001
ENV PATH=/usr/local/bin
EXPOSE 8777/udp
ENTRYPOINT ["salient-voice"]

FROM scratch AS server
COPY --from=files /images/server /
USER 10001:10001
WORKDIR /var/lib/salient
VOLUME /var/lib/salient
ENV PATH=/usr/local/bin
ENV SALIENT_STATE=/var/lib/salient/state
# Navigation meshes that the server has baked.
ENV XDG_CACHE_HOME=/var/lib/salient/cache
# The game, and voice.
EXPOSE 7777/udp 8777/udp
ENTRYPOINT ["salient-server"]
