#!/bin/bash
# Fuzzes one target: run.sh FOLDER TARGET SECONDS. FOLDER has the fuzzer and the seeds, and gets
# the corpus, the log and any finding.
set -euo pipefail
folder=$1 target=$2 seconds=$3
work=$folder/runs/$target
mkdir -p "$work/corpus"
log=$work/log
# A report needs the program that ran, which a build in the meantime would replace.
ln -f "$folder/libfuzzer" "$work/libfuzzer"

export FOOTING_FUZZ_TARGET=$target TMPDIR=$work
export LSAN_OPTIONS=suppressions=tests/fuzz/leaks.txt:print_suppressions=0
export UBSAN_OPTIONS=print_stacktrace=1
TIMEFORMAT='%0R s, of which %0U s user and %0S s system'

echo "Fuzzing $target for $seconds s; the log is $log"
if ! { time "$work/libfuzzer" -max_total_time="$seconds" -timeout=60 -entropic=0 -rss_limit_mb=2048 \
    -dict="$folder/seeds/$target.dict" -artifact_prefix="$work/" -print_final_stats=1 \
    "$work/corpus" "$folder/seeds/$target"; } >"$log" 2>&1; then
    grep -vE '^#[0-9]+\s' "$log" | tail -n 60
    exit 1
fi
grep -E '^#[0-9]+\s+DONE' "$log"
tail -n 1 "$log"
