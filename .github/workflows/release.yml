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
      # For npm's provenance.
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
      - name: Have npm take the token for its registry from the environment
        run: |
          registry=$(npm config get registry)
          echo "${registry#*:}:_authToken=\${NPM_TOKEN}" >> "$(npm config get userconfig)"
      - run: npm run release -- --results dist/results
        env:
          GITHUB_TOKEN: ${{ github.token }}
          NPM_TOKEN: ${{ secrets.NPM_TOKEN }}
          NPM_CONFIG_PROVENANCE: "true"
