name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - run: echo "NODE_24=$(command -v node)" >> "$GITHUB_ENV"
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      # The version that wrote the lock file; Node 20 comes with an older one.
      - run: npm install --global npm@11
      # The full-disk tests mount a tmpfs in a user namespace, which Ubuntu restricts.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      # Without an engine the container tests would be skipped, so its absence fails here.
      - run: docker info
      - run: .ci/run
        env:
          CHROME_BIN: /usr/bin/google-chrome
