#!/usr/bin/env bash
# Installs what the end-to-end tests drive, unless it is already there: a real VS Code and a browser.
set -euo pipefail
tools=${CONCEPT_SEARCH_TOOLS:-$HOME/.cache/concept-search-dev}

if [[ ! -x $tools/code-server/bin/code-server ]]; then
  command -v micromamba >/dev/null || { echo "Install micromamba: it fetches code-server from conda-forge." >&2; exit 1; }
  micromamba create --yes --quiet --prefix "$tools/code-server" --channel conda-forge code-server
fi

if ! command -v "${CHROMIUM:-chromium}" >/dev/null; then
  [[ $EUID == 0 ]] || { echo "Install chromium, or set CHROMIUM to a Chromium or Chrome executable." >&2; exit 1; }
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium fonts-dejavu-core fonts-liberation >/dev/null
fi

if ! command -v ip >/dev/null; then
  [[ $EUID == 0 ]] || { echo "Install iproute2." >&2; exit 1; }
  apt-get update -qq
  apt-get install -y -qq --no-install-recommends iproute2 >/dev/null
fi
