#!/bin/bash
# Starts $1 processes, one after another, that each fill $2 MB and keep it. Prints how many are alive at the end.
holders=() alive=0
for _ in $(seq "$1"); do
    exec {ready}< <(exec perl -e '$| = 1; vec($bytes, $ARGV[0] * 1e6, 8) = 1; print "full\n"; sleep' "$2")
    holders+=("$!")
    read -r _ <&"$ready"
done
for holder in "${holders[@]}"; do
    # A process that the kernel has killed has no memory, even before its parent has noticed.
    if grep -qs '^VmRSS' "/proc/$holder/status"; then alive=$((alive + 1)); fi
done
echo "$alive of $1 are alive"
kill "${holders[@]}" 2>/dev/null
exit 0
