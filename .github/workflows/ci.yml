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
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 20
          cache: npm
      # The version that wrote the lock file; Node 20 comes with an older one.
      - run: npm install --global npm@11
      - run: .ci/run
        env:
          CHROME_BIN: /usr/bin/google-chrome
