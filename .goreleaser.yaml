# SQLite needs cgo, so each target has its own C compiler. Run on x86-64 Linux, with MinGW installed.
version: 2
project_name: pawl

builds:
  - main: ./cmd/pawl
    goos: [linux, windows]
    goarch: [amd64]
    env:
      - CGO_ENABLED=1
      - CC={{ if eq .Os "windows" }}x86_64-w64-mingw32-gcc{{ else }}gcc{{ end }}
    ldflags: ["-s -w -X pawl/pkg/cli.version={{ .Version }}"]

archives:
  - name_template: "pawl_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files: [README.md, CHANGELOG.md, DECISIONS.md, LICENSE, docs, scripts]

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  draft: true
