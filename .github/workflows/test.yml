name: Test

on:
  push:
    branches: [main]
  pull_request:
  workflow_call:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    # The suite starts its servers from Debian's layout, and its sshd needs root.
    container:
      image: node:24-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchain
      - run: bash .ci/run

  packages:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    container:
      image: node:24-bookworm
      options: --init
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/toolchain
      - run: npm run vet
      - run: npm run release:snapshot
      - run: npm run release:verify

  without-servers:
    strategy:
      fail-fast: false
      matrix:
        os: [macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    steps:
      # Test data is compared byte for byte.
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go/go.mod
          cache-dependency-path: go/go.sum
      - uses: actions/setup-node@v5
        with:
          node-version: 24
      - name: Build as an install from git does
        run: npm ci
      - name: Go packages whose tests start no server
        working-directory: go
        run: |
          go list -f '{{.ImportPath}} {{.Imports}} {{.TestImports}} {{.XTestImports}}' ./... > "$RUNNER_TEMP/imports"
          left_out=$(grep /testdb "$RUNNER_TEMP/imports" | cut -d' ' -f1 | xargs)
          echo "::notice::Not run on $RUNNER_OS: the tests in DSH, in a browser and of $left_out"
          grep -v /testdb "$RUNNER_TEMP/imports" | cut -d' ' -f1 | xargs go test
      - name: The shim
        run: |
          tests=$(ls npm/*/test/*.test.ts)
          if [ "$RUNNER_OS" = Windows ]; then
            echo "::notice::Not run on Windows: the launcher's tests, whose binary is a shell script"
            tests=$(grep -v -e /launcher.test -e /binary.test <<< "$tests")
          fi
          xargs node --test <<< "$tests"
      - name: The real binary, on SQLite
        run: |
          export DSH_HOME="$RUNNER_TEMP/dsh"
          node --eval 'new (require("node:sqlite").DatabaseSync)("shop.db").exec(fs.readFileSync("scripts/sample.sql", "utf8"))'
          echo sqlite:///./shop.db | node lib/launcher.js add dev --access read-only
          node lib/launcher.js sql dev "SELECT count(*) > 0, 6 * 7 FROM orders" | grep -F '[1,42]'
          if node lib/launcher.js sql dev "DELETE FROM orders" 2> refusal; then exit 1; fi
          grep READONLY_VIOLATION refusal

  sql-server:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    services:
      sqlserver:
        image: ${{ vars.SQL_SERVER_IMAGE }}
        env:
          ACCEPT_EULA: "Y"
          # The server lives for this job and listens on its loopback alone.
          MSSQL_SA_PASSWORD: Throwaway-${{ github.run_id }}
        ports: ["127.0.0.1:1433:1433"]
        options: >-
          --health-cmd "SQLCMDPASSWORD=$MSSQL_SA_PASSWORD /opt/mssql-tools18/bin/sqlcmd -C -U sa -Q 'SELECT 1'"
          --health-interval 5s --health-retries 30
    env:
      DBHUB_TEST_SQLSERVER_DSN: sqlserver://sa:Throwaway-${{ github.run_id }}@127.0.0.1:1433/master
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go/go.mod
          cache-dependency-path: go/go.sum
      - name: The conformance suite
        working-directory: go/internal/engine
        run: |
          suite=$(grep -l 'conform(t' ./*_test.go | xargs grep -ohP '^func \KTest\w+(?=\(t )' | paste -sd'|')
          go test -v -run "^($suite)\$/^sqlserver\$" . | tee "$RUNNER_TEMP/log"
          # A filter that matches nothing, or a skip, would pass too.
          grep -q -- '--- PASS: .*/sqlserver' "$RUNNER_TEMP/log"
