# Names and commands that a rule can catch by accident.

# Programs that are known to permlint count too.
lookalikes: [
  lsof, lsblk, catman, gitk, gitleaks, gpg, ghc, gofmt, gopls, npm-check-updates, nodemon, cdk, cpio, mvn,
  rmdir, sudo, supabase, ssh-keygen, ssh-add, shred, shutdown, setsid, psql, envsubst, findmnt, makepkg,
  pipx, wget, whois, idle, dfu-util, lldb, lastlog, topgrade, freeradius, hostnamectl, docker-compose, cargo-watch,
  tailscale, headscale, killall, testdisk, diffstat, filefrag, curlftpfs,
  git difftool, git diff-tree, git show-ref, git show-branch, git commit-tree, git checkout-index,
  git mergetool, git merge-file, git fetch-pack, git remote-ext, git init-db, git reset, git restore,
  git rebase, git revert, git stash, git status, git push, git pull, git clean, git checkout,
  npm install-test, npm init, npm info, npm publish, npm uninstall, npm update,
]

everyday:
  - git add -A
  - git commit -m wip
  - git fetch
  - git pull
  - git status
  - git push
  - git push origin main
  - git checkout main
  - git checkout -b feature
  - git stash
  - git merge main
  - git --no-pager log
  - git -C app status
  - npm test
  - npm install
  - npm run build
  - npx tsc
  - uv run pytest
  - python3 -m pytest
  - rm notes.txt
  - git push -u origin feature
  - git push origin bug-fix
  - git push --follow-tags
  - git branch --merged main
  - git branch --sort=-committerdate
  - git tag --merged main
  - git commit -m "Perform the final format"
  - git add src/address.py
  - git log --format=oneline
  - git diff --shortstat
  - gh pr list --limit 5
  - gh pr checks
  - gh issue view 1
  - gh run list
  - npm run format
  - npm run sync
  - npm init
  - pytest tests/test_evaluate.py
  - terraform plan
  - supabase status
  - shellcheck deploy.sh
  - shasum app.tar
  - ncdu src
  - rmdir build
  - sum notes.txt
  - envsubst --version
  - gofmt -l .
  - ssh-keygen -l -f key.pub
  - cat src/environment.ts
