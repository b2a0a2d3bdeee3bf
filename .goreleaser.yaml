# Run through `make release`, since packaging/release first writes what bin/release holds.
version: 2
project_name: drover

snapshot:
  version_template: "{{ .Env.RELEASE_VERSION }}"

builds:
  - main: ./cmd/drover
    env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    tags: [embedaxe]
    flags: [-trimpath]
    ldflags: ["-s -w -X github.com/drover-browser/drover/internal/version.release={{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - { goos: windows, formats: [zip] }
    files:
      - LICENSE
      - README.md
      - { src: bin/release/NOTICES.txt, strip_parent: true }
      - { src: bin/release/completions/*, dst: completions, strip_parent: true }

nfpms:
  - formats: [deb]
    description: Drive a real browser from a shell, an AI agent or a test
    maintainer: The drover maintainers
    license: Apache-2.0
    section: web
    recommends: ["chromium-headless-shell | chromium", chromium-sandbox]
    contents:
      - { src: LICENSE, dst: /usr/share/doc/drover/copyright }
      - { src: bin/release/NOTICES.txt, dst: /usr/share/doc/drover/NOTICES.txt }
      - { src: bin/release/completions/drover.bash, dst: /usr/share/bash-completion/completions/drover }
      - { src: bin/release/completions/drover.zsh, dst: /usr/share/zsh/vendor-completions/_drover }
      - { src: bin/release/completions/drover.fish, dst: /usr/share/fish/vendor_completions.d/drover.fish }

checksum:
  name_template: checksums.txt

changelog:
  disable: true

release:
  disable: true
