name: Checks and installers

on:
  push:
    branches: [main]
    tags: ["v*"]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  system:
    name: ${{ matrix.name }}, ${{ matrix.job }}
    strategy:
      fail-fast: false
      matrix:
        name: [Linux, Windows, macOS]
        job: [tests, installers]
        include:
          # A Linux bundle needs a system no older than its builder, so that is fixed at Debian 12.
          - { name: Linux, os: ubuntu-latest, container: "python:3.11-bookworm" }
          - { name: Windows, os: windows-latest }
          - { name: macOS, os: macos-latest }
    runs-on: ${{ matrix.os }}
    container: ${{ matrix.container }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        if: matrix.name != 'Linux'
        with:
          python-version: "3.11"

      - if: matrix.job == 'tests'
        run: python run.py check
      - if: matrix.job == 'tests'
        run: python run.py test

      - name: Install NSIS
        if: matrix.job == 'installers' && matrix.name == 'Windows'
        run: choco install nsis --yes --no-progress
      - if: matrix.job == 'installers'
        run: python run.py bundle
      - name: Limit the length of paths, as a user's Windows does
        if: matrix.job == 'installers' && matrix.name == 'Windows'
        run: reg add 'HKLM\SYSTEM\CurrentControlSet\Control\FileSystem' /v LongPathsEnabled /t REG_DWORD /d 0 /f
      - if: matrix.job == 'installers'
        run: python run.py smoke
      - name: Install the Debian package
        if: matrix.job == 'installers' && matrix.name == 'Linux'
        run: |
          apt-get install --yes ./dist/*.deb
          rocdesk run dpm resources/examples/biliary_cirrhosis.csv --marker bili --status died
      - uses: actions/upload-artifact@v4
        if: matrix.job == 'installers'
        with:
          name: rocdesk-${{ matrix.name }}
          path: dist/rocdesk-*
          if-no-files-found: error
          compression-level: 0

  release:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: system
    runs-on: ubuntu-latest
    permissions:
      contents: write
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v4
        with:
          merge-multiple: true
      - name: Attach the installers, if they have the tag's version
        run: |
          files=(rocdesk-"${GITHUB_REF_NAME#v}"-*)
          test -f "${files[0]}"
          sha256sum "${files[@]}" > SHA256SUMS
          gh release view "$GITHUB_REF_NAME" || gh release create "$GITHUB_REF_NAME" --verify-tag --notes "See CHANGELOG.md."
          gh release upload "$GITHUB_REF_NAME" "${files[@]}" SHA256SUMS --clobber
