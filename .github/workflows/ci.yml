name: CI
on: [push, pull_request]
jobs:
  ci:
    runs-on: ubuntu-latest
    container: node:20-bookworm
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: apt-get update && apt-get install -y g++ cmake
      - uses: mamba-org/setup-micromamba@v2
      - run: bash .ci/run
