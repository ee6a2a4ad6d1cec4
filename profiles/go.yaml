about: Go modules
marks: [go.mod]
priority: 2
skip: [vendor/, /bin/, go.sum]
verify:
  - {run: go test ./..., when: go.mod}
example: greet.go
