#!/bin/bash
# Tests the adversary that is given, and then Footing against the cheats that it once found.
set -euo pipefail
adversary=$1
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT

fail() {
    echo "$*" >&2
    exit 1
}

# In observe mode every claim stands, so there is a way to break each bound.
for run in first second; do
    "$adversary" --scene tower --set observe=1 --rows 4000 --out "$folder/$run" >/dev/null || [ $? = 1 ]
done
diff -r "$folder/first" "$folder/second" || fail "The same seed gave other finds."
for bound in wall depth speed height flight fall landing; do
    script=$folder/first/tower-$bound.txt
    [ -f "$script" ] || fail "The adversary didn't break the bound '$bound' in observe mode."
    [ "$(wc -l <"$script")" -le 12 ] || fail "The script for '$bound' was not shrunk."
    report=$("$adversary" "$script") || [ $? = 1 ]
    grep -q "bound .$bound. by" <<<"$report" || fail "The script for '$bound' doesn't break it again."
done

# Takes a bound, a scene and the lines of a script.
expect_breach() {
    printf '%s\n' "scene $2" 'set observe=1' "${@:3}" >"$folder/script.txt"
    report=$("$adversary" "$folder/script.txt") || [ $? = 1 ]
    grep -q "bound .$1. by" <<<"$report" || fail "The oracle missed a breach of '$1' in $2."
}
expect_breach speed pool 'claim -8 1 -4.5 dt=1500 after=1500' 'claim ~0 ~0 ~0.2' 'repeat 1 80'
expect_breach wall shelves 'claim 2.5 1.25 0 dt=600' 'claim ~0 ~-0.05 ~0' 'repeat 1 9'
expect_breach impulse knocks 'impulse 0 0 20' 'claim ~0 ~0 ~0' 'repeat 1 100'

# Footing moves a walking body itself, so the oracle must find no fault with one.
"$adversary" --walk --rows 1500 --out "$folder/walks"

"$adversary" "$(dirname "$0")"/cheats/*.txt
