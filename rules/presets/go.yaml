# A part: the test, lint and build loop of Go runs free.
version: 1

policy:
  - id: go-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(go test ./...)", "Bash(go build ./...)", "Bash(go vet ./...)"]

permissions:
  allow:
    - Bash(go test *)
    - Bash(go build *)
    - Bash(go vet *)
    - Bash(go fmt *)
    - Bash(go list *)
    - Bash(go doc *)
    - Bash(go version)
    - Bash(go env)
    - Bash(go mod tidy *)
    - Bash(go mod download *)
    - Bash(go mod verify)
    - Bash(gofmt *)
    - Bash(golangci-lint run *)
    - Bash(staticcheck *)

  ask:
    # Flags that run other code
    - Bash(go *-exec*)
    - Bash(go *-toolexec*)
    - Bash(go *-vettool*)
