# Tests and builds an archive and a wheel on each system. A tag also makes a draft release of them.
name: release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {system: ubuntu-22.04, target: x86_64-unknown-linux-gnu}
          - {system: ubuntu-22.04-arm, target: aarch64-unknown-linux-gnu}
          - {system: macos-latest, target: aarch64-apple-darwin}
          - {system: windows-latest, target: x86_64-pc-windows-msvc}
    runs-on: ${{ matrix.system }}
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - run: rustup update stable
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install --yes bubblewrap
      - run: cargo test --locked
      - run: pip install 'maturin>=1.9,<2'
      - run: maturin build --release --out dist
      - name: Install the wheel, and check the example with it
        run: |
          pip install dist/*.whl
          inlane -C examples/game validate task.yaml
      - name: Make the archive
        env:
          NAME: inlane-${{ matrix.target }}
        run: |
          mkdir "$NAME"
          cp README.md CHANGELOG.md LICENSE "$NAME"
          if [[ $RUNNER_OS == Windows ]]; then
            cp target/release/inlane.exe "$NAME"
            7z a "dist/$NAME.zip" "$NAME"
          else
            cp target/release/inlane "$NAME"
            tar -czf "dist/$NAME.tar.gz" "$NAME"
          fi
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist/

  release:
    if: startsWith(github.ref, 'refs/tags/')
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" dist/* --draft --repo "$GITHUB_REPOSITORY" --notes "See CHANGELOG.md."
