name: Bundle

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  bundle:
    strategy:
      fail-fast: false
      matrix:
        # The Linux app needs a C library as new as that of the system that built it, hence an old Ubuntu.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"
      - name: Build and try out, with the system libraries that ./run installs
        if: runner.os == 'Linux'
        run: ./run bundle && ./run smoke
      - name: Build and try out
        if: runner.os != 'Linux'
        shell: bash
        run: |
          python -m pip install --constraint constraints.txt ".[bundle]"
          python resources/packaging/build.py
          python resources/packaging/smoke.py
      - uses: actions/upload-artifact@v5
        with:
          name: kmeans-studio-${{ runner.os }}
          path: dist/*
          compression-level: 0
          if-no-files-found: error
