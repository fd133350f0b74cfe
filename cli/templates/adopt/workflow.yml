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
          submodules: recursive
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
        run: laige-scene verify --quiet --report "$RUNNER_TEMP/laige-scene/verify"
      - name: Show what the pull request changes
        if: ${{ !cancelled() && github.event_name == 'pull_request' }}
        working-directory: .
        env:
          BASE: origin/${{ github.base_ref }}
        run: laige-scene review "$BASE" --format markdown --exit-zero --report "$RUNNER_TEMP/laige-scene/review" >> "$GITHUB_STEP_SUMMARY"
      - if: ${{ failure() || github.event_name == 'pull_request' }}
        uses: actions/upload-artifact@v7
        with:
          name: laige-scene-report
          path: ${{ runner.temp }}/laige-scene
