version: "2"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [hyfa.dev/hyfa]

linters:
  default: standard
  enable: [depguard, errorlint, gocritic, gocyclo, lll, misspell, nolintlint, revive, unconvert, unparam]
  exclusions:
    presets: [std-error-handling]
  settings:
    gocyclo:
      min-complexity: 20
    lll:
      line-length: 120
    nolintlint:
      require-explanation: true
      require-specific: true
    depguard:
      rules:
        kernel:
          files: ["**/core/kernel/**", "!$test"]
          deny:
            - {pkg: hyfa.dev/hyfa, desc: the kernel imports nothing of ours}
        components:
          list-mode: lax
          files: ["**/estimators/**", "**/selectors/**", "**/predictors/**", "!$test"]
          allow:
            - hyfa.dev/hyfa/core/risk
            - hyfa.dev/hyfa/core/kernel
            - hyfa.dev/hyfa/core/factor
            - hyfa.dev/hyfa/selectors/internal
            - hyfa.dev/hyfa/predictors/internal
          deny:
            - {pkg: hyfa.dev/hyfa, desc: "built-ins use only what outside authors use: risk, kernel and factor"}
        core:
          files: ["**/core/**", "!$test"]
          deny:
            - {pkg: hyfa.dev/hyfa/estimators, desc: the orchestrator is handed its estimators}
            - {pkg: hyfa.dev/hyfa/selectors, desc: the orchestrator is handed its selectors}
            - {pkg: hyfa.dev/hyfa/predictors, desc: the orchestrator is handed its predictors}
            - {pkg: hyfa.dev/hyfa/builtin, desc: the orchestrator is handed its components}
            - {pkg: hyfa.dev/hyfa/plugins, desc: core has no transport}
            - {pkg: google.golang.org/grpc, desc: core has no transport}
            - {pkg: hyfa.dev/hyfa/hcl, desc: core takes plain values}
            - {pkg: github.com/hashicorp, desc: core has no transport and no HCL}
        cluster:
          files: ["!**/cmd/**", "!**/core/cluster/**"]
          deny:
            - {pkg: hyfa.dev/hyfa/core/cluster, desc: only cmd imports cluster}
            - {pkg: go.temporal.io, desc: only cluster depends on Temporal}
            - {pkg: gocloud.dev, desc: only cluster depends on a blob store}
            - {pkg: github.com/aws, desc: only cluster depends on a blob store}
