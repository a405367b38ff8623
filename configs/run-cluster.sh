#!/bin/bash
# Runs etcd and three nodes on free loopback ports, walks bots through three worlds, and restarts
# each node in turn under them. Usage: run-cluster.sh FOOTING ETCD LEVEL [FLAG...].
# DEMO_SECONDS sets how long the bots walk.
set -euo pipefail
footing=$1
etcd=$2
shift 2
level=("$@")
seconds=${DEMO_SECONDS:-60}
folder=$(mktemp -d)
declare -A pid rpc admin

stop() {
    trap '' INT TERM HUP
    # shellcheck disable=SC2046 # one word for each process
    { kill -KILL $(jobs -p) && wait; } 2>/dev/null || true
    rm -rf "$folder"
}
trap stop EXIT
trap 'exit 0' INT TERM HUP

read -r client peer rpc[a] rpc[b] rpc[c] admin[a] admin[b] admin[c] < <(python3 -c '
import socket
print(*("127.0.0.1:%d" % s.getsockname()[1] for s in [socket.create_server(("127.0.0.1", 0)) for _ in range(8)]))')

"$etcd" --data-dir "$folder/etcd" \
    --listen-client-urls "http://$client" --advertise-client-urls "http://$client" \
    --listen-peer-urls "http://$peer" --initial-advertise-peer-urls "http://$peer" \
    --initial-cluster "default=http://$peer" 2>"$folder/etcd.log" &

start_node() {
    : >"$folder/$1.out"
    "$footing" serve "${level[@]}" --cluster "http://$client" --node "$1" --listen "${rpc[$1]}" \
        --admin "${admin[$1]}" >"$folder/$1.out" 2>"$folder/$1.log" &
    pid[$1]=$!
    until [[ -s $folder/$1.out ]]; do
        kill -0 "${pid[$1]}" 2>/dev/null || { cat "$folder/etcd.log" "$folder/$1.log" >&2; exit 1; }
        sleep 0.1
    done
}

ask() {
    curl --silent --show-error --fail --noproxy '*' \
        ${FOOTING_ADMIN_TOKEN:+--oauth2-bearer "$FOOTING_ADMIN_TOKEN"} "http://${admin[a]}/v1/$1" "${@:2}"
}

holders() {
    ask cluster | python3 -c '
import json, sys
print("  " + ", ".join("%(name)s is on %(node)s" % world for world in json.load(sys.stdin)["worlds"]))'
}

for node in a b c; do
    start_node $node
    echo "Node $node: MessagePack-RPC on ${rpc[$node]}, live map at http://${admin[$node]}/"
done
addresses=${rpc[a]},${rpc[b]},${rpc[c]}
first=$(ask cluster | python3 -c 'import json, sys; print(json.dumps(json.load(sys.stdin)["worlds"][0]["name"]))')
for world in red green blue; do
    ask rpc/world.create --data "{\"name\": \"$world\", \"from\": $first}" -H 'Content-Type: application/json' >/dev/null
done
echo "etcd is at http://$client. A game connects with FOOTING_ADDRESS=$addresses"
echo
echo "100 honest bots will walk in each of three worlds for $seconds s, while each node is restarted."
echo "None should be corrected. Ctrl-C stops early."
holders
bots=()
for world in red green blue; do
    "$footing" load --connect "$addresses" --world $world --bodies 100 --connections 1 \
        --seconds "$seconds" --max-corrected 0 >"$folder/$world.out" &
    bots+=($!)
done
for node in a b c; do
    sleep $((seconds / 4)) &
    wait $!
    echo "Restarting node $node"
    kill "${pid[$node]}"
    wait "${pid[$node]}"
    start_node $node
    holders
done
status=0
for bot in "${bots[@]}"; do
    wait "$bot" || status=1
done
for world in red green blue; do
    printf '\nWorld %s\n' $world
    cat "$folder/$world.out"
done
exit $status
