#!/bin/sh
# Installs the Debian packages that the named groups (build, python, run, test, lint) need and this
# machine lacks, and checks their versions. Without the right to install, prints the command instead.
# setup.py sets IRMATRIX_UNDER_PIP, since nobody expects pip to call sudo.
set -eu

if [ "$(uname -s)" != Linux ]; then
    echo "irmatrix runs on Linux only." >&2
    exit 2
fi

missing=
command_from() { command -v "$1" >/dev/null || missing="$missing $2"; }
too_old() {
    echo "irmatrix needs $1 $2 or later, and this system has $3. $4" >&2
    exit 2
}
library_from() {
    if ! found=$(pkg-config --modversion "$1" 2>/dev/null); then
        missing="$missing $3"
    elif ! pkg-config --atleast-version="$2" "$1"; then
        too_old "$1" "$2" "$found" "Install irmatrix's wheel, which carries its libraries; with \
micromamba on the PATH, 'make wheel' builds one here."
    fi
}
program_since() {
    found=$("$1" --version 2>/dev/null | grep -o '[0-9][0-9]*\.[0-9.]*' | head -n 1)
    [ -z "$found" ] || printf '%s\n' "$2" "$found" | sort -CV ||
        too_old "$1" "$2" "$found" "Put a newer one first on the PATH."
}
check_from() {
    package=$1
    shift
    "$@" >/dev/null 2>&1 || missing="$missing $package"
}

for group in "$@"; do
    case $group in
    build)
        command_from make make
        command_from cc "gcc libc6-dev"
        command_from pkg-config pkg-config
        command_from protoc-c protobuf-c-compiler
        library_from glib-2.0 2.68 libglib2.0-dev
        library_from jansson 2.13 libjansson-dev
        library_from libprotobuf-c 1.3 libprotobuf-c-dev
        library_from sqlite3 3.24 libsqlite3-dev
        library_from libxxhash 0.8 libxxhash-dev
        library_from cmocka 1.1 libcmocka-dev
        ;;
    python)
        check_from "python3 python3-venv ca-certificates" python3 -c 'import ensurepip'
        ;;
    run)
        command_from parallel parallel
        command_from rsync rsync
        command_from lcov lcov
        check_from "python3 python3-venv ca-certificates" python3 -c 'import ensurepip'
        program_since python3 3.9
        ;;
    test)
        command_from git git
        command_from chromium "chromium fonts-dejavu-core"
        command_from ctest cmake
        command_from gdb gdb
        command_from ip iproute2
        command_from man man-db
        command_from ps procps
        command_from ssh openssh-client
        check_from openssh-server test -x /usr/sbin/sshd
        ;;
    lint)
        command_from clang-format clang-format
        command_from clang-tidy clang-tidy
        command_from shellcheck shellcheck
        check_from "clang libclang-rt-dev" test -d "$(clang -print-runtime-dir 2>/dev/null)"
        ;;
    *)
        echo "system-packages.sh: unknown group '$group'; use build, python, run, test or lint" >&2
        exit 2
        ;;
    esac
done
[ -n "$missing" ] || exit 0

install="apt-get update -qq && apt-get install -y -qq --no-install-recommends$missing"
if [ -n "${IRMATRIX_HAS_INSTALLED:-}" ]; then
    echo "These packages are installed, but irmatrix cannot find what they hold:$missing" >&2
    exit 2
elif ! command -v apt-get >/dev/null; then
    echo "irmatrix needs your system's equivalents of these Debian packages:$missing" >&2
    exit 2
elif [ "$(id -u)" = 0 ]; then
    as_root=
elif [ -z "${IRMATRIX_UNDER_PIP:-}" ] && sudo -n true 2>/dev/null; then
    as_root="sudo -n"
else
    printf "irmatrix needs some packages. Install them, then try again:\n    sudo sh -c '%s'\n" \
        "$install" >&2
    exit 2
fi
notice="irmatrix is installing these system packages with ${as_root:+sudo }apt-get:$missing"
echo "$notice" >&2
# pip hides what a build prints.
[ -z "${IRMATRIX_UNDER_PIP:-}" ] || (echo "$notice" >/dev/tty) 2>/dev/null || true
if ! output=$($as_root env DEBIAN_FRONTEND=noninteractive sh -c "$install" 2>&1 </dev/null); then
    printf '%s\n' "$output" >&2
    exit 2
fi
# What has just been installed may be too old as well.
IRMATRIX_HAS_INSTALLED=1 exec "$0" "$@"
