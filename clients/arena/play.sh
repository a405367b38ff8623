#!/bin/bash
# Bakes a level, and runs a daemon and the arena's server on it, on free loopback ports.
# Usage: play.sh FOOTING LEVEL [FLAG...]. The flags are bake's, and PORT sets the page's port.
set -euo pipefail
footing=$1
level=$2
shift 2

work=$(mktemp -d)
started=()
trap 'kill "${started[@]}" 2>/dev/null || true; wait; rm -rf "$work"' EXIT
trap 'exit 0' INT TERM HUP

"$footing" bake "$level" "$@" -o "$work/arena.footing"
# In a session of its own, so that after Ctrl-C it outlives the game server.
exec 3< <(exec setsid "$footing" serve "$work/arena.footing" --listen 127.0.0.1:0 --admin 127.0.0.1:0 --log-level error)
started+=($!)
read -r _ rpc admin <&3
echo "The daemon is at ${rpc#rpc=}, and its live map at http://${admin#admin=}/"

FOOTING_ADDRESS=${rpc#rpc=} node "$(dirname "$0")/dist/server.js" "$work/arena.footing" &
started=($! "${started[@]}")
wait $!
