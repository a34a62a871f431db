name: Release

on:
  push:
    tags: ["v*"]

permissions:
  contents: read

concurrency: release

jobs:
  test:
    uses: ./.github/workflows/test.yml

  matrix:
    uses: ./.github/workflows/matrix.yml

  # Safe to run again: the build is reproducible, and what is already published is passed over.
  publish:
    needs: [test, matrix]
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: node:24-bookworm
      options: --init
    permissions:
      contents: write
      # npm trusts this workflow by its identity, so there is no token. That also gives each package its provenance.
      id-token: write
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: ./.github/actions/toolchain
      - uses: actions/download-artifact@v5
        with:
          pattern: result-*
          merge-multiple: true
          path: dist/results
      - run: npm run release -- --results dist/results
        env:
          GITHUB_TOKEN: ${{ github.token }}
