#!/bin/sh
# Packs what a host needs for a shard: bundle.sh ARCHIVE ROOT OUT_IN_ROOT STAGING TIMINGS UV
set -eu
archive=$1 root=$2 out=$3 staging=$4 timings=$5 uv=$6
support=$(dirname "$0")

mkdir "$staging/tool"
cp -L "$support/shard_job.sh" "$staging"
for part in "$support"/irmatrix "$support"/irmatrix-reaper "$support"/irmatrix-keeper \
    "$support"/*.so "$support/python" "$support/libs"; do
    [ ! -e "$part" ] || cp -RL "$part" "$staging/tool"
done
[ -z "$uv" ] || cp -L "$uv" "$staging/tool/uv"
[ -z "$timings" ] || cp -L "$timings" "$staging/timings"
tar -cf "$archive" -C "$staging" shard_job.sh order tool ${timings:+timings}

# Status 1 says only that a file changed while it was read.
tar -rf "$archive" -C "$root" --exclude-vcs --exclude=__pycache__ --exclude-tag-all=pyvenv.cfg \
    --anchored --no-wildcards --exclude="./$out" --exclude=./reports \
    --transform='s,^\.,project,S' . || [ $? = 1 ]
