name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, macos-15, macos-26]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v7
        with:
          # The tests copy the checkout to where their users can read it.
          persist-credentials: false

      # No Maven cache: root fills a repository that the runner's user could not save.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: '25'

      # Ubuntu has no package of actionlint, so scripts/test takes conda-forge's. The tests take their toolchains from there too.
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v3
        with:
          micromamba-binary-path: ${{ runner.temp }}/micromamba/micromamba
          init-shell: none

      # sudo drops these variables, and on Ubuntu replaces PATH. -H keeps root's files out of the runner's home.
      - name: Run every check and test
        run: sudo -H env CI=true "JAVA_HOME=$JAVA_HOME" "PATH=$PATH:$RUNNER_TEMP/micromamba" scripts/test

  vm:
    runs-on: ubuntu-24.04
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false

      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: '25'

      # The script installs Debian's keyring. Ubuntu's copy may end at Debian 12, whose archive key also signs Debian 13.
      - name: Test the package in a virtual machine
        run: sudo -H env "JAVA_HOME=$JAVA_HOME" "PATH=$PATH" scripts/test vm

      - if: failure()
        name: Show the logs
        run: tail -n +1 target/vm/*.log
