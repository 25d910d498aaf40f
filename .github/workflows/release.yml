# Tests the project and builds a release on each platform. The files are kept as artifacts; nothing is published.
name: Test and build a release

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  # Formats, lints and every test. It sets itself up with Debian's packages.
  check:
    runs-on: ubuntu-24.04
    container: rust:1-bookworm
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: |
          git config --global --add safe.directory "$GITHUB_WORKSPACE"
          apt-get update && apt-get install -y python3-venv python-is-python3
          rustup component add clippy rustfmt
      - run: .ci/run

  release:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { runner: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { runner: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { runner: macos-15-intel, target: x86_64-apple-darwin }
          - { runner: macos-15, target: aarch64-apple-darwin }
          - { runner: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.11"
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: rustup update stable --no-self-update && rustup default stable
      - run: pipx run .ci/release.py --target ${{ matrix.target }} --out target/dist
      - uses: actions/upload-artifact@v7
        with:
          name: kibitzer-${{ matrix.target }}
          path: target/dist
          if-no-files-found: error
      - name: Install the release and use it
        env:
          KIBITZER_RELEASE: target/dist
        run: |
          python -m pip install pytest pytest-timeout websockets
          python -m pytest tests/install/test_release.py
      # Not every runner has nginx. The job above tests with it.
      - name: Test the engine
        if: ${{ !cancelled() }}
        run: cargo test --locked --no-fail-fast -- --skip nginx
