name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95 && rustup component add clippy rustfmt
      - run: .ci/run

  platforms:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, godot: linux.x86_64, program: Godot_v4.6.3-stable_linux.x86_64 }
          - { os: windows-latest, godot: win64.exe, program: Godot_v4.6.3-stable_win64_console.exe }
          - { os: macos-latest, godot: macos.universal, program: Godot.app/Contents/MacOS/Godot }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v4
      - run: rustup default 1.95
      - run: cargo test --workspace
      - name: Get Godot
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh release download 4.6.3-stable --repo godotengine/godot --pattern "Godot_v4.6.3-stable_${{ matrix.godot }}.zip" --output "$RUNNER_TEMP/godot.zip"
          unzip -q "$RUNNER_TEMP/godot.zip" -d "$RUNNER_TEMP/godot"
      - name: Build and test the addon
        run: GODOT="$RUNNER_TEMP/godot/${{ matrix.program }}" .ci/engines godot
      - uses: actions/upload-artifact@v4
        with:
          name: addon-${{ matrix.os }}
          path: target/aboard-godot.zip
