# A load test: the daemon, and generators of honest bots and cheats. `make loadtest` runs it, and
# the exit status of `load` says whether every generator met its thresholds. See docs/containers.md.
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
