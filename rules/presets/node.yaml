# A part: the test, lint and build loop of Node.js runs free. Adding a package runs its code, so that prompts.
version: 1

policy:
  - id: node-loop
    message: The test, lint and build loop should not prompt.
    must-allow: ["Bash(npm test)", "Bash(npm run lint)", "Bash(npx tsc --noEmit)"]

permissions:
  allow:
    - Bash(npm test *)
    - Bash(npm run test *)
    - Bash(npm run lint *)
    - Bash(npm run build *)
    - Bash(npm run typecheck *)
    - Bash(npm run format *)
    - Bash(npm ci)
    - Bash(npm ls *)
    - Bash(npm list *)
    - Bash(npm view *)
    - Bash(npm outdated *)
    - Bash(npm audit)
    - Bash(npm --version)
    - Bash(npm -v)
    - Bash(pnpm test *)
    - Bash(pnpm lint *)
    - Bash(pnpm build *)
    - Bash(pnpm typecheck *)
    - Bash(pnpm run test *)
    - Bash(pnpm run lint *)
    - Bash(pnpm run build *)
    - Bash(pnpm list *)
    - Bash(pnpm --version)
    - Bash(yarn test *)
    - Bash(yarn lint *)
    - Bash(yarn build *)
    - Bash(yarn --version)
    - Bash(bun test *)
    - Bash(node --test *)
    - Bash(node --check *)
    - Bash(npx tsc *)
    - Bash(npx eslint *)
    - Bash(npx prettier *)
    - Bash(npx jest *)
    - Bash(npx vitest *)
    - Bash(npx playwright test *)
    - Bash(tsc *)
    - Bash(eslint *)
    - Bash(prettier *)

  ask:
    # Flags that run other code
    - Bash(npm *--script-shell*)
    - Bash(npm *--node-options*)
    - Bash(pnpm *--script-shell*)
    - Bash(pnpm *--node-options*)
    - Bash(node *--import*)
    - Bash(node *--require*)
    - Bash(node *loader*)
    - Bash(node * -r*)
