name: Toolchain
description: Go and micromamba, in a Debian container that has Node. The npm scripts fetch the rest.

runs:
  using: composite
  steps:
    # The checkout belongs to the runner's user and the container runs as root.
    - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      shell: bash
    - uses: actions/setup-go@v6
      with:
        go-version-file: go/go.mod
        cache-dependency-path: go/go.sum
    - uses: mamba-org/setup-micromamba@v2
      with:
        init-shell: none
