#!/usr/bin/env bash
# Unpacks the archive that `npm run package -- --target TARGET` wrote, and runs check.py on the server in it.
# On Linux, win32-x64 runs under the Wine that .ci/windows sets up.
set -euo pipefail
cd "$(dirname "$0")/.."
target=${1:?give a target, such as linux-x64}
archive=editors/vscode/concept-search-$target
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
folder="$scratch/my tööls"
python=$folder/concept-search/python
mkdir "$folder"

under_wine() {
  bash .ci/windows --version
  local tools=${CONCEPT_SEARCH_TOOLS:-$HOME/.cache/concept-search-dev}/windows
  # These fill the gaps that .ci/windows explains. Windows 10 has its own ucrtbase.dll.
  cp "$tools"/python-*/ucrtbase.dll "$python"
  cp "$tools"/python-*/Lib/site-packages/wine_gaps.* "$python/Lib/site-packages"
  export WINEPREFIX=$tools/wine WINEDEBUG=-all WINEDLLOVERRIDES="ucrtbase=n,b;wbemprox,winedevice.exe="
  unset DISPLAY WAYLAND_DISPLAY
  : | setarch --addr-no-randomize unshare --map-root-user --net --pid --mount-proc --kill-child \
    bash -c 'ip link set lo up && wine "$@"' offline "$@" 2>&1 | cat
}

if [[ $target != win32-* ]]; then
  tar -xzf "$archive.tar.gz" -C "$folder"
  "$(echo "$python"/bin/python*)" -I standalone/check.py --verbose
elif [[ $(uname) == Linux ]]; then
  export LC_ALL=C.UTF-8
  unzip -q "$archive.zip" -d "$folder"
  under_wine "$python/python.exe" -I standalone/check.py --verbose
else
  unzip -q "$archive.zip" -d "$folder"
  "$python/python.exe" -I standalone/check.py --verbose
fi
