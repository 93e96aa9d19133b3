#!/bin/bash
# Fuzzes under AddressSanitizer and UBSan, with Clang. What it finds stays in build-fuzz/.
# usage: tests/fuzz/run.sh SECONDS [deck|source|module|library|machine]...
set -euo pipefail
cd "$(dirname "$0")/../.."
seconds=${1:?how many seconds for each target?}
shift
[[ $# -gt 0 ]] || set -- deck source module library machine

cmake --preset fuzz --log-level=WARNING
cmake --build build-fuzz --target sicxe_fuzz
for target in "$@"; do
    mkdir -p "build-fuzz/corpus/$target"
    SICXE_FUZZ=$target build-fuzz/bin/sicxe_fuzz -max_total_time="$seconds" -max_len=4096 -timeout=20 -close_fd_mask=3 \
        -artifact_prefix="build-fuzz/$target-" "build-fuzz/corpus/$target" "tests/fuzz/corpus/$target"
done
