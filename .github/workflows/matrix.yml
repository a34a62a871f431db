name: Support matrix

on:
  schedule:
    - cron: "17 3 * * 1"
  workflow_dispatch:
  workflow_call:

permissions:
  contents: read

jobs:
  versions:
    runs-on: ubuntu-latest
    timeout-minutes: 5
    outputs:
      all: ${{ steps.read.outputs.all }}
    steps:
      - uses: actions/checkout@v5
      - id: read
        run: echo "all=$(jq -c '.declared + [.development]' support-matrix/matrix/versions.json)" >> "$GITHUB_OUTPUT"

  dsh:
    needs: versions
    strategy:
      fail-fast: false
      matrix:
        version: ${{ fromJSON(needs.versions.outputs.all) }}
    runs-on: ubuntu-latest
    timeout-minutes: 30
    container:
      image: node:24-bookworm
      options: --init
    env:
      VERSION: ${{ matrix.version }}
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchain
      # If the run breaks off, the committed result must not be uploaded in its place.
      - run: rm -f "support-matrix/matrix/results/$VERSION.json"
      - run: npm run matrix -- --only "$VERSION"
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: result-${{ matrix.version }}
          path: support-matrix/matrix/results/${{ matrix.version }}.json
          overwrite: true
