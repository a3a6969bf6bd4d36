version: "3"

tasks:
  build:
    desc: Build ./pawl
    cmds: [go build ./cmd/pawl]

  demo:
    desc: Watch the whole loop on a scratch repo
    cmds: [go run ./cmd/pawl demo]

  test:
    desc: Run the tests; those that need a missing program are skipped
    cmds: [go test ./...]

  lint:
    desc: Lint for Linux and Windows, and type-check the web app
    cmds:
      - golangci-lint run ./...
      - GOOS=windows CGO_ENABLED=1 CC=x86_64-w64-mingw32-gcc golangci-lint run ./...
      - .ci/typecheck

  ci:
    desc: Install every tool, then run all that CI runs (Debian, as root)
    cmds: [bash .ci/run]

  bench:
    desc: Time the whole program, beside ralphy (Linux; about ten minutes on an idle machine)
    vars:
      PEER: .ci/tools/ralphy
    env:
      RALPHY: "{{.ROOT_DIR}}/{{.PEER}}/node_modules/ralphy-cli/dist/ralphy-linux-x64"
    cmds:
      - npm install --silent --ignore-scripts --prefix {{.PEER}} ralphy-cli@4.7.2
      - go test ./pkg/internal/bench -run '^$' -bench . -skip Status -benchtime 1x -timeout 1h -v
      - go test ./pkg/internal/bench -run '^$' -bench Status
