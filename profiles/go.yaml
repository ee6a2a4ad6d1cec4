about: Go modules
marks: [go.mod]
priority: 2
skip: [vendor/, /bin/, go.sum]
extensions: [go]
# `./...` stops at a module inside another.
nearest: true
caches: [$CACHE/go-build, $CACHE/golangci-lint, ~/go/pkg, $GOCACHE, $GOMODCACHE, $GOPATH/pkg]
verify:
  - {run: go test ./..., when: go.mod}
example: greet.go
