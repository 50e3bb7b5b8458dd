# Builds each package on its own system, and uses the server in it.
name: Packages

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { target: linux-x64, system: ubuntu-24.04 }
          - { target: win32-x64, system: windows-2022 }
          - { target: darwin-arm64, system: macos-14 }
    name: ${{ matrix.target }}
    runs-on: ${{ matrix.system }}
    timeout-minutes: 30
    env:
      TARGET: ${{ matrix.target }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run package -- --target "$TARGET"
      - name: Use the server from a shell, an editor and an agent
        run: bash standalone/check.sh "$TARGET"
      - name: Use the package in VS Code, with no Python and no network
        if: matrix.target == 'linux-x64'
        working-directory: editors/vscode
        env:
          CHROMIUM: google-chrome
        run: |
          # Ubuntu would refuse the namespace that cuts the network off.
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
          bash scripts/e2e-tools.sh
          npm run test:packaged --ignore-scripts
      - uses: actions/upload-artifact@v5
        with:
          name: concept-search-${{ matrix.target }}
          path: editors/vscode/concept-search-${{ matrix.target }}.*
          if-no-files-found: error
          compression-level: 0

  # The package for Windows can also be built on Linux, and checked there.
  wine:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    container:
      image: node:22-bookworm
      options: --privileged
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - name: Build
        working-directory: editors/vscode
        run: |
          npm ci --ignore-scripts
          npm run package -- --target win32-x64
      - name: Use the server under Wine
        run: |
          apt-get update -qq
          apt-get install -y -qq python3-pip python-is-python3
          bash standalone/check.sh win32-x64
