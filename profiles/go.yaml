about: Go modules
marks: [go.mod]
priority: 2
skip: [vendor/, /bin/, go.sum]
caches: [$CACHE/go-build, ~/go/pkg, $GOCACHE, $GOMODCACHE]
verify:
  - {run: go test ./..., when: go.mod}
example: greet.go
