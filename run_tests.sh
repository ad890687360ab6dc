#!/bin/sh
# Sets up what is missing, builds, and then is `irmatrix run ARGS`.
set -eu
checkout=$(dirname "$(readlink -f "$0")")

if [ ! -e "$checkout/build/.run-packages" ]; then
    "$checkout/scripts/system-packages.sh" build run
    mkdir -p "$checkout/build" && touch "$checkout/build/.run-packages"
fi
make --silent --no-print-directory -j"$(nproc)" -C "$checkout" >/dev/null || exit 2

# Only a default: --python and --paddle override it.
[ -n "${IRMATRIX_PYTHON:-}" ] || export IRMATRIX_PADDLE="${IRMATRIX_PADDLE:-3.3.1}"
export IRMATRIX_RUN_SCRIPT="$0"
exec "$checkout/build/irmatrix" run "$@"
