#!/bin/sh
# Set up a checkout: a virtual environment in .venv, and the system's programs where they are missing.
#
#   deploy/bootstrap.sh        to run newsieve: its libraries and a Redis server
#   deploy/bootstrap.sh dev    to test it too: the tools, Chromium, Newsboat and OpenSSL
set -eu
cd "$(dirname "$0")/.."
purpose=${1:-run}

have() {
    for program in "$@"; do command -v "$program" >/dev/null && return 0; done
    return 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# install WHY PACKAGE [PACKAGE-ON-FEDORA-AND-ARCH]
install() {
    echo "newsieve: $1, so the system's package is being installed." >&2
    if have apt-get; then
        as_root apt-get update -qq || true # one unreachable source should not stop the install
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$2" >/dev/null
    elif have dnf; then as_root dnf install -y "${3:-$2}"
    elif have pacman; then as_root pacman -S --noconfirm "${3:-$2}"
    elif have zypper; then as_root zypper install -y "${2%-server}"
    elif have apk; then as_root apk add "${2%-server}"
    elif have brew; then brew install "${2%-server}"
    else
        echo "newsieve: no known package manager is here. Install $2 yourself, then run this again." >&2
        exit 1
    fi
}

find_python() {
    for python in ${PYTHON:-python3 python3.14 python3.13 python3.12 python3.11}; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then return 0; fi
    done
    echo "newsieve: Python 3.11 or newer is needed. Install it, or name yours with PYTHON=..." >&2
    exit 1
}

if [ -z "${NEWSIEVE_REDIS_URL:-}" ] || [ "$purpose" = dev ]; then
    have redis-server valkey-server || install "there is no Redis server on PATH" redis-server valkey
fi
target=.
if [ "$purpose" = dev ]; then
    target='.[dev]'
    have chromium chromium-browser google-chrome || install "the tests need Chromium" chromium
    have newsboat || install "the tests need Newsboat" newsboat
    have openssl || install "the tests need OpenSSL" openssl
fi

if [ ! -x .venv/bin/pip ]; then
    find_python
    "$python" -c 'import ensurepip' 2>/dev/null || install "Python cannot make a virtual environment" python3-venv
    echo "newsieve: making a virtual environment in .venv" >&2
    "$python" -m venv .venv
fi
wanted=$(cat pyproject.toml constraints.txt | cksum)
if [ "$(cat ".venv/installed-$purpose" 2>/dev/null)" != "$wanted" ]; then
    echo "newsieve: installing the libraries; this takes a minute or two the first time" >&2
    .venv/bin/pip install --quiet --disable-pip-version-check --constraint constraints.txt --editable "$target"
    echo "$wanted" >".venv/installed-$purpose"
fi
