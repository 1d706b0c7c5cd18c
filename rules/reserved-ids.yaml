# The checks of version 1 of the config, whose ids no policy entry may take. A later check must not break
# a config that already uses its id, so the two then report under one name.
[arbitrary-execution, ask-overrides-deny, compound-rule, confined-wildcard, dead-allow, dead-ask, dead-hook-condition,
  dead-matcher, deprecated-setting, destructive-allow, duplicate-key, early-wildcard, fragile-hook-path, guard-bypass,
  guard-gap, hook-auto-approves, hook-cannot-block, hook-cannot-start, hook-remote-code, hook-timeout-unit,
  hook-unset-variable, ignored-in-scope, invalid-json, invalid-setting, leftover-rule, machine-specific-path,
  malformed-rule, misanchored-path, misplaced-key, missing-word-boundary, network-egress, overbroad-guard,
  oversized-file, policy-drift, policy-violation, redundant-rule, risky-env, risky-mode, rule-syntax-matcher,
  script-suffix, secret-in-settings, sensitive-access, tracked-local-settings, unchecked-path-rule, unguarded-secret,
  unknown-hook-event, unknown-key, unknown-mcp-server, unknown-tool, unmatchable-pattern, unread-file,
  unrestricted-bash, unused-suppression, weak-sandbox]
