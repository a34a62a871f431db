# Run by `npm run release:snapshot` and `npm run release`, which set PACKAGE_VERSION from package.json
# and write the licences file first.
version: 2
project_name: dbhub-live
dist: dist/goreleaser

builds:
  - dir: go
    main: ./cmd/dbhub-live
    binary: dbhub-live
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    # The flags of toolchain/binary.ts, so that the binary that the tests ran is the one that is released.
    flags: [-trimpath, -tags=nethttpomithttp2]
    ldflags: ["-s -w -funcalign=16 -X main.version={{ .Env.PACKAGE_VERSION }}"]
    # 2000-01-01, as in the archives.
    mod_timestamp: "946684800"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    # A fixed owner and date keep the checksums the same from one build to the next.
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - src: LICENSE
        info: &text { owner: root, group: root, mode: 0644, mtime: "2000-01-01T00:00:00Z" }
      - src: dist/THIRD-PARTY-LICENSES.txt
        strip_parent: true
        info: *text

checksum:
  name_template: checksums.txt

snapshot:
  version_template: "{{ .Env.PACKAGE_VERSION }}"

changelog:
  disable: true

release:
  github: { owner: mr-mihu, name: dsh-dbhub-live }
  prerelease: auto
  # A release that failed part of the way is run again.
  replace_existing_artifacts: true
