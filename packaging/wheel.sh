#!/bin/sh
# Builds the wheel into dist/. With micromamba, conda-forge's compiler and libraries make one that
# runs with glibc 2.28; without it, the wheel needs about as new a glibc as this machine's.
set -eu
cd "$(dirname "$0")/.."
tools=$(scripts/python-tools.sh)

if [ "$(uname -m)" = x86_64 ] && command -v micromamba >/dev/null; then
    toolchain=$(dirname "$(dirname "$tools")")/wheel-toolchain
    if [ ! -e "$toolchain/ready" ]; then
        echo "Installing a compiler for glibc 2.28 into $toolchain" >&2
        micromamba create --yes --quiet --prefix "$toolchain" --override-channels -c conda-forge \
            gcc_linux-64=12 sysroot_linux-64=2.28 pkg-config glib jansson protobuf-c libsqlite \
            xxhash cmocka >&2
        touch "$toolchain/ready"
    fi
    # The variables reach the make that setup.py starts.
    export FLAVOR=wheel CC="$toolchain/bin/x86_64-conda-linux-gnu-gcc"
    export PKG_CONFIG="$toolchain/bin/pkg-config" LIBRARY_PREFIX="$toolchain"
    export PROTOC="$toolchain/bin/protoc --plugin=$toolchain/bin/protoc-gen-c"
    export CPPFLAGS="-isystem $toolchain/include" LDFLAGS="-Wl,-rpath-link,$toolchain/lib"
else
    echo "There is no micromamba for x86-64 here, so the wheel is built with this system's glibc." >&2
    scripts/system-packages.sh build
fi
"$tools/pip" wheel --quiet --disable-pip-version-check --no-deps --wheel-dir dist .
