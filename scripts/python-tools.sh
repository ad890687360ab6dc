#!/bin/sh
# Prints the bin folder of a cached environment that holds python-tools.txt, making it if need be.
set -eu
list=$(dirname "$0")/python-tools.txt
cache=${IRMATRIX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/irmatrix}
tools=$cache/tools

mkdir -p "$cache"
exec 9>"$tools.lock"
flock 9
if ! cmp -s "$list" "$tools/installed.txt"; then
    echo "Installing the test tools into $tools" >&2
    python3 -m venv "$tools" >&2
    "$tools/bin/pip" install --quiet --disable-pip-version-check -r "$list" >&2
    cp "$list" "$tools/installed.txt"
fi
echo "$tools/bin"
