name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    # Debian, because Ubuntu ships its browsers as snaps and ./x installs them with apt.
    container:
      image: rust:1.95-bookworm
      options: --shm-size 2g
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 22
          cache: npm
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - uses: Swatinem/rust-cache@v2
        with:
          cache-directories: .tools
      # Firefox refuses to start as root in a home that another user owns, as GitHub's is.
      - run: chown root "$HOME"
      - run: ./x test
      - run: ./x package
      - uses: actions/upload-artifact@v4
        with:
          name: retake
          path: retake-*.tar.gz
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: failed-journeys
          path: test-results
