#!/usr/bin/env bash
# Runs a command on Linux with no network but loopback.
set -euo pipefail
exec unshare --map-root-user --net bash -c 'ip link set lo up && exec "$@"' offline "$@"
