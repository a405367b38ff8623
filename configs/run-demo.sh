#!/bin/bash
# Serves a level on free loopback ports, walks bots through it, and stops.
# Usage: run-demo.sh FOOTING LEVEL [FLAG...]. DEMO_SECONDS sets how long the bots walk.
set -euo pipefail
footing=$1
level=$2
shift 2
seconds=${DEMO_SECONDS:-60}

# In a session of its own, so that after Ctrl-C it outlives the bots.
exec 3< <(exec setsid "$footing" serve "$level" "$@" --listen 127.0.0.1:0 --admin 127.0.0.1:0)
daemon=$!
# The daemon's output ends when it has stopped.
trap 'kill "$daemon" 2>/dev/null || true; cat <&3' EXIT
trap 'exit 0' INT TERM HUP

# If the daemon can't start, it has said why.
read -r _ rpc admin <&3
rpc=${rpc#rpc=}
echo "Serving $level"
echo "  MessagePack-RPC  $rpc"
echo "  Live map         http://${admin#admin=}/"
echo
echo "200 bots will claim their moves for $seconds s. One in ten cheats: it runs at walls,"
echo "sprints and flies. Only those should be corrected. Ctrl-C stops early."
ferry=()
if [[ $level -ef $(dirname "$0")/demo.json ]]; then
    ferry=(--ferry ferry --passengers 12 --first-id 1
           --berth 0,0,25 --landing 0,0,18 --berth 0,0,37 --landing 0,0,44)
    echo "12 more take the ferry between the quay and the jetty: they board, stroll and step off."
    ferry+=(--cart cart --circuit -10,0,-42)
    echo "2 drive carts round the hills."
    ferry+=(--waypoint 24,0,-4 --waypoint 29,0,-5 --waypoint 40,-2.5,-10 --waypoint 38,0,1)
    echo "8 more run on to the pad, which throws them into the pond, and swim out."
    ferry+=(--base 4,0,-6)
    echo "2 build a hut piece by piece, and tear it down."
fi
echo
"$footing" load --connect "$rpc" --bodies 200 --cheats 0.1 --seconds "$seconds" "${ferry[@]}" &
bots=$!
trap 'kill "$bots" 2>/dev/null || true; wait "$bots" || true; exit 0' INT TERM HUP
wait "$bots"
echo
echo "To keep it running: $footing serve $level${*:+ $*}"
