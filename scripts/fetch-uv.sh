#!/bin/sh
# Puts uv at the given path: the one that $UV names, or else one that pip fetches into the cache.
# irmatrix works with --python without it, so a failure is only a warning.
set -eu
target=$1
version=0.13.15
cache=${IRMATRIX_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/irmatrix}
uv=${UV:-$cache/uv-$version}

fetch() {
    echo "Fetching uv $version into $cache" >&2
    mkdir -p "$cache" && scratch=$(mktemp -d "$uv.XXXXXX") || return
    trap 'rm -rf "$scratch"' EXIT
    python=python3
    if ! python3 -c 'import pip' 2>/dev/null; then
        "$(dirname "$0")/system-packages.sh" python && python3 -m venv "$scratch/pip" || return
        python=$scratch/pip/bin/python
    fi
    PIP_ROOT_USER_ACTION=ignore PIP_REQUIRE_VIRTUALENV=0 PIP_USER=0 "$python" -m pip install --quiet \
        --disable-pip-version-check --retries 1 --only-binary :all: --target "$scratch/uv" \
        "uv==$version" && mv "$scratch/uv/bin/uv" "$uv"
}

if [ -n "${UV:-}" ] || [ -x "$uv" ] || fetch || uv=$(command -v uv); then
    install "$uv" "$target"
else
    echo "warning: uv could not be fetched, and irmatrix can make no environment without it." \
        "Run make again with a network, or with UV=PATH." >&2
fi
