# .ci/release runs this, after it has built the wheel. See docs/install.md.
version: 2
project_name: hyfa

before:
  hooks:
    - go build -trimpath -o build/ ./cmd/hyfa
    - rm -rf build/completions build/plugin
    - mkdir build/completions
    - sh -c 'build/hyfa completion bash > build/completions/hyfa.bash'
    - sh -c 'build/hyfa completion zsh > build/completions/_hyfa'
    - sh -c 'build/hyfa completion fish > build/completions/hyfa.fish'
    - sh -c 'build/hyfa completion powershell > build/completions/hyfa.ps1'
    # Outside this module, the example plugin needs a module and an SDK of its own.
    - build/hyfa plugin new example --out build/plugin

env:
  - CGO_ENABLED=0

builds:
  - main: ./cmd/hyfa
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=true] # Go stamps the version and the revision from git
    ldflags: [-s -w]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - wrap_in_directory: true
    formats: [tar.gz]
    format_overrides:
      - {goos: windows, formats: [zip]}
    files:
      - "*.md"
      - LICENSE
      - docs/*.md
      - docs/*.png
      - examples
      - plugins/python/examples
      - {src: build/completions, dst: completions}
      - {src: build/plugin/go.*, dst: examples/plugin}
      - {src: build/plugin/sdk, dst: examples/plugin/sdk}

source:
  enabled: true
  name_template: "{{ .ProjectName }}_{{ .Version }}_source"
  prefix_template: "{{ .ProjectName }}_{{ .Version }}_source/"

checksum:
  name_template: checksums.txt
  extra_files:
    - glob: build/*.whl

changelog:
  disable: true

release:
  disable: true
