#!/bin/bash
# Packs the built client, installs it in an empty folder, and runs the pages' examples there against
# $FOOTING_BINARY.
set -euo pipefail
: "${FOOTING_BINARY:?must name the daemon}"
package=$(cd "$(dirname "$0")/.." && pwd)
root=$package/../..
work=$(mktemp -d)
daemon=
trap '[ -z "$daemon" ] || kill "$daemon"; rm -rf "$work"' EXIT

fail() {
    echo "package.sh: $*" >&2
    exit 1
}

# The first js block under the heading $2 of the file $1.
example() {
    awk -v heading="$2" '/^```/ && inside {exit} inside {print; next}
                         /^#+ / && !fenced {here = $0 == heading}
                         /^```/ {fenced = !fenced; inside = here && $0 == "```js"}' "$1"
}

(cd "$package" && npm pack --ignore-scripts --silent --pack-destination "$work" >/dev/null)
mkdir "$work/game"
cd "$work/game"
echo '{"private": true}' >package.json
npm install --silent --no-audit --no-fund --prefer-offline "$work"/footing-*.tgz

unset FOOTING_TOKEN
mkfifo "$work/ready"
"$FOOTING_BINARY" serve "$root/configs/demo.json" --listen 127.0.0.1:0 --admin 127.0.0.1:0 \
    --log-level warning >"$work/ready" &
daemon=$!
read -r -t 60 _ rpc _ <"$work/ready" || fail "the daemon did not start"
export FOOTING_ADDRESS=${rpc#rpc=}

for readme in "$root/README.md:## From your game server" "node_modules/footing/README.md:# footing"; do
    example "${readme%:*}" "${readme##*:}" >example.mjs
    lines=$(wc -l <example.mjs)
    [ "$lines" -gt 0 ] && [ "$lines" -lt 30 ] || fail "the example in $readme has $lines lines"
    output=$(timeout 60 node example.mjs)
    grep -q '^1 0 ' <<<"$output" && grep -q '^2 3 ' <<<"$output" || fail "the example in $readme printed: $output"
done

"$FOOTING_BINARY" bake "$root/configs/demo.json" -o demo.footing >/dev/null
example "$root/docs/wasm.md" "# Predicting in a browser" >example.mjs
[ "$(timeout 60 node example.mjs)" = "0 [ 0.25, 0, 0 ]" ] || fail "the example in docs/wasm.md printed something else"

node -e 'import("footing").then((m) => require("assert").equal(m.connect, require("footing").connect))'
[ -f node_modules/footing/dist/index.d.mts ] || fail "the package has no types"
echo "The npm package runs the examples."
