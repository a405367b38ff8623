#!/bin/bash
# Builds the image, runs the Compose load test, removes its containers, and exits with its status.
set -euo pipefail
cd "$(dirname "$0")"

if docker compose version >/dev/null 2>&1; then
    compose=(docker compose)
elif command -v docker-compose >/dev/null; then
    compose=(docker-compose)
else
    echo 'The load test needs a container engine, with "docker compose" or "docker-compose".' >&2
    exit 1
fi
compose+=(--file docker-compose.yml --project-name footing-loadtest)

"${compose[@]}" build
# `load` goes first, as it holds the daemon's network.
trap '"${compose[@]}" rm --stop --force -v load && "${compose[@]}" down --volumes' EXIT
"${compose[@]}" up --exit-code-from load
