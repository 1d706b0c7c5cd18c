# How MCP servers are started.

# Types that Claude Code sets up for itself.
internal_types: [sdk, sse-ide, ws-ide, claudeai-proxy]

# Commands that fetch what they run. The first operand names it.
#   switches: the flags that take no value
#   package:  the flags whose value names it instead
#   offline:  the flags with which nothing is fetched
#   pinned:   a regex that finds an exact version in the name
launchers:
  - names: [npx, bunx, pnpx, bun x, pnpm dlx, yarn dlx, npm exec]
    switches: [-y, --yes, -q, --quiet, -s, --silent, --bun, --prefer-offline, --prefer-online, --]
    package: [-p, --package]
    offline: [--no, --no-install, --offline]
    pinned: '.@v?\d+\.\d+\.\d+|#[0-9a-f]{7,}|#v?\d'
  - names: [uvx, uv tool run, pipx run]
    switches: [-q, --quiet, -n, --no-cache, --isolated, --refresh, -U, --upgrade, --native-tls]
    package: [--from, --spec]
    offline: [--offline]
    pinned: '==\d|@v?\d|@[0-9a-f]{7,}'
  - names: [docker run, podman run]
    switches: [-i, -t, -it, -ti, -d, -q, --rm, --init, --interactive, --tty, --privileged, --read-only, --quiet]
    pinned: '@sha256:|:[^/]*\d[^/]*$'
