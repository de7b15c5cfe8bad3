# Runs the tests on each system, and fails if two systems build different bytes from one level.
name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

env:
  CARGO_INCREMENTAL: 0
  CARGO_PROFILE_DEV_DEBUG: false

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: rustup toolchain install stable --profile minimal --no-self-update
      - run: cargo +stable test --locked --no-fail-fast
      - run: .ci/outputs target/debug/drova outputs
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: outputs
          if-no-files-found: error

  compare:
    needs: test
    runs-on: ubuntu-latest
    steps:
      - uses: actions/download-artifact@v4
      - run: diff --recursive --brief --from-file ubuntu-latest windows-latest macos-latest
