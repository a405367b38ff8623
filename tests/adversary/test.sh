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

for run in pool:speed shelves:wall knocks:impulse; do
    "$adversary" --scene "${run%:*}" --set observe=1 --rows 1500 --out "$folder/moves" >/dev/null || [ $? = 1 ]
    [ -f "$folder/moves/${run/:/-}.txt" ] || fail "The adversary didn't break $run in observe mode."
done

# Footing moves a walking body itself, so the oracle must find no fault with one.
"$adversary" --walk --rows 1500 --out "$folder/walks"

"$adversary" "$(dirname "$0")"/cheats/*.txt
