# A load test: the daemon, and generators of honest bots and cheats. `make loadtest` runs it, and
# the exit status of `load` says whether every generator met its thresholds.
# GENERATORS is the number of `footing load` processes, and the other variables are their flags.
x-footing: &footing
  image: footing
  environment: [FOOTING_TOKEN, FOOTING_ADMIN_TOKEN]
  read_only: true
  cap_drop: [ALL]

services:
  footing:
    <<: *footing
    build: ..
    network_mode: none

  load:
    <<: *footing
    # It shares the daemon's loopback, so the traffic can reach nothing else.
    network_mode: service:footing
    depends_on: [footing]
    healthcheck: {disable: true}
    entrypoint: [sh, -ec]
    command:
      - |
        timeout 60 sh -c 'until footing-health 2>/dev/null; do sleep 0.2; done' ||
            { echo "The daemon didn't answer within 60 s" >&2; exit 1; }
        # Without seeds, xargs still runs the command once, which then fails.
        seq "${GENERATORS:-2}" | xargs -P 0 -n 1 footing load \
            --bodies "${BODIES:-1000}" --connections "${CONNECTIONS:-4}" \
            --cheats "${CHEATS:-0.1}" --seconds "${DURATION:-20}" \
            --max-p99-ms "${MAX_P99_MS:-50}" --min-moves "${MIN_MOVES:-19000}" \
            --max-corrected "${MAX_CORRECTED:-0}" --min-caught "${MIN_CAUGHT:-0.95}" --seed

  # The profile `cluster`: etcd, three nodes and honest bots, which all share etcd's loopback.
  etcd:
    profiles: [cluster]
    image: footing-etcd
    build: {context: .., target: etcd}
    network_mode: none
    cap_drop: [ALL]

  node-a: &node
    <<: *footing
    profiles: [cluster]
    build: ..
    network_mode: service:etcd
    depends_on: [etcd]
    stop_grace_period: 30s
    healthcheck: {disable: true}
    entrypoint: [footing, serve, /usr/local/share/footing/demo.json, --cluster, "http://127.0.0.1:2379"]
    command: --node a --listen 127.0.0.1:7400 --admin 127.0.0.1:7401

  node-b:
    <<: *node
    command: --node b --listen 127.0.0.1:7410 --admin 127.0.0.1:7411

  node-c:
    <<: *node
    command: --node c --listen 127.0.0.1:7420 --admin 127.0.0.1:7421

  bots:
    <<: *node
    depends_on: [node-a, node-b, node-c]
    entrypoint: [sh, -ec]
    command:
      - |
        connect=127.0.0.1:7400,127.0.0.1:7410,127.0.0.1:7420
        timeout 60 sh -c "until footing load --connect $$connect --bodies 1 --seconds 0.1 \
            >/dev/null 2>&1; do sleep 0.5; done" ||
            { echo "The cluster didn't answer within 60 s" >&2; exit 1; }
        exec footing load --connect $$connect --bodies "${BODIES:-300}" \
            --seconds "${DURATION:-60}" --max-corrected 0
