# Runs each contract in a job of its own, and keeps its report, its findings and its patch.
# Copy this file to .github/workflows/. docs/unattended.md says what to set.
name: Belay

on:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  contract:
    name: ${{ matrix.contract }}
    runs-on: ubuntu-latest
    timeout-minutes: 120
    permissions:
      contents: read
      security-events: write
    strategy:
      fail-fast: false
      matrix:
        contract: [csv-export, faster-search]
    env:
      CONTRACT: contracts/${{ matrix.contract }}.yaml
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false

      - uses: actions/setup-node@v5
        with:
          node-version: 22

      # The package named belay on npm is another project's, so the variable holds a git URL or a tarball's.
      - name: Install Belay, the agents and the project
        env:
          BELAY_PACKAGE: ${{ vars.BELAY_PACKAGE }}
        run: |
          npm install --global "${BELAY_PACKAGE:?Set the BELAY_PACKAGE variable}" @anthropic-ai/claude-code @openai/codex
          npm ci

      # Ubuntu 24.04 forbids the user namespaces that Codex's sandbox needs.
      - name: Let Codex start its sandbox
        run: sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0

      - name: Run the contract
        env:
          ANTHROPIC_API_KEY: ${{ secrets.ANTHROPIC_API_KEY }}
          CODEX_API_KEY: ${{ secrets.OPENAI_API_KEY }}
        run: |
          belay validate "$CONTRACT"
          belay doctor
          belay run --from "$CONTRACT" --rope 5 --max-minutes 60 --max-wait-minutes 20 --max-cost 20

      - name: Write the report
        id: report
        if: ${{ !cancelled() }}
        run: |
          mkdir -p "$RUNNER_TEMP/belay"
          belay report > "$RUNNER_TEMP/belay/report.md"
          # Only what is still open should become an alert.
          open='.runs[0].results |= map(select(.kind == "fail" and .suppressions == []))'
          belay report --format sarif | jq "$open" > "$RUNNER_TEMP/belay/findings.sarif"
          tree=$(belay status --json | node -p 'JSON.parse(fs.readFileSync(0)).tree')
          git diff --binary HEAD "$tree" > "$RUNNER_TEMP/belay/changes.patch"
          cat "$RUNNER_TEMP/belay/report.md" >> "$GITHUB_STEP_SUMMARY"

      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        with:
          name: belay-${{ matrix.contract }}
          path: ${{ runner.temp }}/belay

      - uses: github/codeql-action/upload-sarif@v4
        if: ${{ !cancelled() && steps.report.outcome == 'success' }}
        with:
          sarif_file: ${{ runner.temp }}/belay/findings.sarif
          category: belay-${{ matrix.contract }}
