name: Test and build wheels

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  # Every linter and test, with Golly, ffmpeg and the browsers.
  everything:
    runs-on: ubuntu-latest
    container: rust:1.94-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 20
      - run: apt-get update -qq && apt-get install -qq --no-install-recommends python3-venv ffmpeg
      - run: rustup component add clippy rustfmt
      - run: .ci/run

  wheel:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm, macos-latest, macos-15-intel, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - run: cargo test --locked
      - uses: PyO3/maturin-action@v1
        with:
          args: --release --locked --out dist
          manylinux: auto
      - run: pip install "$(ls dist/*.whl)[dev,matplotlib,pandas,dask,notebook]"
      # These runners have no ffmpeg, and the tests of video are skipped without it unless CI is set.
      - run: env -u CI pytest -rs tests/python
      - uses: actions/upload-artifact@v6
        with:
          name: wheel-${{ matrix.os }}
          path: dist
