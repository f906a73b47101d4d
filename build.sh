#!/usr/bin/env bash
# Every job of the project. Each installs what it lacks and says so; the work is in tools/scripts.
set -euo pipefail
root=$(cd "$(dirname "$0")" && pwd)
scripts=$root/tools/scripts

usage() {
  cat <<'TEXT'
usage: ./build.sh COMMAND
  build              the binaries in bin/, and the addon in godot_project/addons/salient/
  demo [MAP [BOTS]]  a server, bots and the Godot client; with no display, a short match of bots
  fleet [FLAGS]      a lobby and three servers on this machine; see "fleet --help"
  test [GO FLAGS]    every test
  lint               every linter and type check
  api [--record]     compares the public API with its recorded lists, as lint does; or writes them again
  parity [ARGS]      the same bits on every platform; "parity pin" after a deliberate change
  fuzz [TIME [NAME]] every fuzz target, or those that match, for five minutes each
  simulate [N [S]]   N whole matches over a bad network, from seed S; 1000 from 1 by default
  soak [FLAGS]       half an hour of bots joining and leaving the real server; see soak --help
  bench [FLAGS]      every benchmark, beside the peers, into docs/reference/performance.md; see bench --help
  package            a release in dist/: the addon, the programs for Linux and Windows, container images, and checksums
  generate           the Go code of schema/ and the addon's classes for scripts and rules, after a change to their sources
TEXT
}

build() {
  "$scripts/install-toolchain"
  go build -C "$root" -o bin/ ./server/cmd/... ./tools/cmd/...
  "$scripts/build-addon"
}

# Takes the arguments of find-godot.
use_godot() {
  GODOT=$("$scripts/find-godot" "$@")
  export GODOT
  if [[ -n $GODOT ]]; then
    "$scripts/import-project"
  else
    echo "build.sh: there is no Godot here, so godot_project is not imported; Godot's editor does that on opening it" >&2
  fi
}

command=${1:-}
(($# == 0)) || shift
case $command in
  build)
    build
    use_godot --installed
    ;;
  demo)
    build
    "$scripts/demo" "$@"
    ;;
  fleet)
    "$scripts/install-toolchain"
    go build -C "$root" -o bin/ ./server/cmd/... ./tools/cmd/...
    exec "$root/bin/salient" fleet "$@"
    ;;
  test)
    build
    use_godot
    "$scripts/find-promtool" >/dev/null
    "$scripts/find-chromium" >/dev/null
    "$scripts/find-postgres" >/dev/null
    "$scripts/find-espeak" >/dev/null
    "$scripts/find-rcon" >/dev/null
    if [[ $(uname) == Linux ]]; then
      "$scripts/find-exporter" >/dev/null
      "$scripts/find-gamedig" >/dev/null
      "$scripts/find-qstat" >/dev/null
      "$scripts/install-system" ip:iproute2
    fi
    # Vetting is the job of lint. One more package than cores, as the tests in Godot mostly wait.
    # Packages start in the order given, so the longest go first and none is left to run alone at the end.
    go test -C "$root" -vet=off -p "$(($(getconf _NPROCESSORS_ONLN) + 1))" -timeout 20m "$@" \
      ./server/internal/match/session ./gdext ./tools/internal/check/... ./...
    "$scripts/portable" test -vet=off "$@"
    ;;
  lint)
    build
    use_godot
    "$scripts/lint"
    ;;
  api)
    build
    use_godot
    go run -C "$root" ./tools/surface "$@"
    ;;
  parity)
    "$scripts/install-toolchain"
    go build -C "$root" -o bin/ ./tools/cmd/salient
    cd "$root"
    bin/salient parity "$@"
    ;;
  fuzz)
    "$scripts/install-toolchain"
    "$scripts/fuzz" "$@"
    ;;
  simulate)
    "$scripts/install-toolchain"
    go test -C "$root" ./server/internal/match/chaos -run Simulation -v -timeout 0 -seeds "${1:-1000}" -from "${2:-1}"
    ;;
  soak)
    "$scripts/install-toolchain"
    go build -C "$root" -o .deps/soak ./tools/soak
    cd "$root"
    exec .deps/soak "$@"
    ;;
  bench)
    build
    use_godot
    go build -C "$root" -o .deps/bench ./tools/bench
    exec "$root/.deps/bench" --root "$root" "$@"
    ;;
  package) GOFLAGS="${GOFLAGS:-} -trimpath" "$scripts/package" "$@" ;;
  generate)
    "$scripts/generate-schema"
    go run -C "$root" ./tools/cmd/salient script classes godot_project/addons/salient/scripting
    go test -C "$root" ./tools/internal/design -run ClassesOfTodaysRules -update
    ;;
  help | -h | --help) usage ;;
  *)
    usage >&2
    exit 2
    ;;
esac
