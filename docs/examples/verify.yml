# Fails a pull request whose proof has an unmet row. It calls no model, and needs no secret.
# Copy this file to .github/workflows/. docs/unattended.md says what to set.
name: Verify

on: pull_request

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v5
        with:
          # The old source is needed too.
          fetch-depth: 0
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      - name: Install Belay and the project
        env:
          BELAY_PACKAGE: ${{ vars.BELAY_PACKAGE }}
        run: |
          npm install --global "${BELAY_PACKAGE:?Set the BELAY_PACKAGE variable}"
          npm ci

      - name: Verify the change
        run: belay verify --base "origin/$GITHUB_BASE_REF"
