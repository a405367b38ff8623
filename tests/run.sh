#!/bin/bash
# Runs a Criterion program. Criterion passes a test that fails only after its body, in a .fini or in
# the leak check, so its output is searched for those.
set -uo pipefail

output=$(mktemp)
trap 'rm -f "$output"' EXIT
"$@" 2>&1 | tee "$output" || exit 1
if grep -qE 'Assertion Failed|ERROR: [A-Za-z]+Sanitizer|runtime error:' "$output"; then
    echo "A test failed as it finished; see above."
    exit 1
fi
