#!/bin/sh
# On a host: shard_job.sh NAME INDEX unpacks NAME.tar, runs that shard, and leaves NAME.out.tar.
# It fails if the run was cut short or this host is at fault, and the shard then goes to another.
set -u
name=$PWD/$1 index=$2
top=$(mktemp -d) || exit
trap 'rm -rf "$top"' EXIT
trap 'exit 1' HUP INT TERM
tar -xf "$name.tar" -C "$top" || exit

folder='' count=''
# shellcheck source=/dev/null
. "$top/order"
mkdir -p "$top/project/$folder" && cd "$top/project/$folder" || exit
"$top/tool/irmatrix" "$@" --shard "$index/$count" --out "$top/out" >"$top/said" 2>&1 </dev/null
case $? in
0 | 1 | 5)
    echo "shard $index/$count on $(uname -n): $(grep -B1 '^Page: ' "$top/said" | head -n 1)"
    tar -cf "$name.out.tar" -C "$top/out" --exclude=./.trees --exclude=./files .
    ;;
*)
    echo "shard $index/$count failed on $(uname -n):" >&2
    tail -n 15 "$top/said" >&2
    exit 1
    ;;
esac
