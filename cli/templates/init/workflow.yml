name: laige-scene

on: [push, pull_request]

permissions:
  contents: read

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      # Set this repository variable to the address that you installed laige-scene from.
      SOURCE: ${{ vars.LAIGE_SCENE_GIT }}
    steps:
      - uses: actions/checkout@v7
        with:
          # The old side of each change is drawn from history.
          fetch-depth: 0
          lfs: true
      - id: tool
        uses: actions/cache@v5
        with:
          path: ~/.cargo/bin/laige-scene
          # Raise the number to install a newer release.
          key: laige-scene-${{ runner.os }}-1
      - if: steps.tool.outputs.cache-hit != 'true'
        run: cargo install --locked --git "${SOURCE:?set the variable LAIGE_SCENE_GIT}" laige-scene-cli
      - name: Verify
        working-directory: .
        run: laige-scene verify --report "$RUNNER_TEMP/report" --junit "$RUNNER_TEMP/report/junit.xml"
      - name: Check the budgets
        working-directory: .
        run: laige-scene bench --counts-only
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: laige-scene-report
          path: ${{ runner.temp }}/report
