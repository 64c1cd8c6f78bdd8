# Publishes the downloads for each tag such as v0.2.0.
name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  release:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - name: Install the cross compilers
        run: |
          sudo apt-get update
          sudo apt-get install --yes gcc-mingw-w64-x86-64 nasm dpkg-dev
          rustup default 1.95
          rustup target add x86_64-pc-windows-gnu
          python3 -m venv "$RUNNER_TEMP/zig"
          "$RUNNER_TEMP/zig/bin/pip" install cargo-zigbuild ziglang
          echo "$RUNNER_TEMP/zig/bin" >>"$GITHUB_PATH"
      - name: Build
        run: packaging/release
      - name: Play a turn with the Linux program
        run: target/x86_64-unknown-linux-gnu/dist/turnwarden demo --auto --turns 1 --dir "$RUNNER_TEMP/demo"
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes target/packages/*
