#!/bin/sh
# Usage: sh grade.sh FOLDER
# Links and runs each .asm or .obj file in FOLDER, several at a time, and prints one verdict for each.
set -eu
here=$(cd "$(dirname "$0")" && pwd)

# Runs in a folder of its own, because a program can write XX.dev files there.
verdict() {
    if ! linkedit --no-embedded "$1" -o program.lm 2>messages.txt; then
        echo "does not link"
        return
    fi
    relload program.lm --max-steps 100000 --report report.json \
        <"$here/input.txt" >output.txt 2>>messages.txt || true
    # A program can choose any exit status, but not its report.
    case $(sed 's/^{"outcome":"\([a-z]*\)".*/\1/' report.json) in
    halted | returned | exited)
        if cmp -s output.txt "$here/expected.txt"; then echo "right"; else echo "wrong output"; fi
        ;;
    limit) echo "does not stop" ;;
    fault) echo "faults" ;;
    *) echo "does not run" ;;
    esac
}

if [ "$1" = --one ]; then
    name=$(basename "$2")
    rm -rf "results/$name"
    mkdir -p "results/$name"
    cd "results/$name"
    printf '%s: %s\n' "$name" "$(verdict "$2")"
else
    find "$(cd "$1" && pwd)" -maxdepth 1 -type f \( -iname '*.asm' -o -iname '*.obj' \) -print0 |
        xargs -0 -r -n 1 -P "$(getconf _NPROCESSORS_ONLN)" sh "$0" --one | sort
fi
