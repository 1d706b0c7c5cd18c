# Calls under each preset, by the decision that Claude Code 2.1.358 gave them (tools/observe.py).
work-loss:
  allow:
    - git checkout -b x
    - git checkout -b fix-flaky-test
    - git push -u origin feature
    - git push -u origin fix-flaky-diff
    - git push origin HEAD:main
    - git push
    - git switch main
    - git switch -c perf
    - git branch --list
    - git restore --staged src/a.py
    - git reset HEAD~1
    - git stash
    - git fetch --prune origin
    - git pull --rebase origin main
    - git rebase main
    - git tag -a v1.0 -m "first one"
    - git add -A && git commit -m "Fix the build"
    - git log --oneline | head -5
    - gh pr view 12
    - gh api repos/example/app/pulls
    - npm test
    - npm run build
    - brew info jq
    - sed -n 1,5p src/a.py
    - sort src/a.py | uniq
    - rg --pretty todo src
    - mkdir -p src/lib
    - Edit(src/a.py)
  prompt:
    - git push --force
    - git push -f upstream dev
    - git push -uf origin main
    - git push -u --force origin main
    - git push origin main --force-with-lease
    - git push origin --forc main
    - git push origin +dev
    - git push origin "+dev"
    - git push -u origin +HEAD:dev
    - git -C . push --force
    - git -c a=b push -f
    - env git push -f
    - timeout 5 git push origin -f
    - git push origin :dev
    - git push origin --delete dev
    - git push --mirror
    - git branch -D dev
    - git branch -vD dev
    - git branch dev --delete
    - git branch -f main HEAD~3
    - git branch -M dev main
    - git tag -d v1
    - git tag v1 --del
    - git tag -af v1 -m x
    - git fetch -f origin main:main
    - git fetch -pP origin
    - git reset --hard
    - git reset HEAD~1 --ha
    - git checkout .
    - git checkout src/a.py
    - git checkout -b x -f
    - git checkout -B main
    - git switch -qf main
    - git switch main --discard-changes
    - git switch -C main
    - git restore .
    - git restore --staged --worktree .
    - git restore -S -W .
    - git restore -SW .
    - git clean -xfd
    - git stash drop
    - git stash -q drop
    - git stash clear
    - git worktree remove -f ../x
    - git rebase -qx ./x.sh main
    - git rebase main --exec ./x.sh
    - git fetch --upload-pack=./x.sh origin
    - git diff --output=src/a.py
    - gh api repos/example/app -X DELETE
    - gh api -XPOST repos/example/app/issues
    - gh api repos/example/app --method=PATCH
    - gh api repos/example/app/issues -f title=x
    - gh api graphql -F query=@q
    - gh pr merge 1
    - gh repo delete example/app
    - sed -i.bak s/a/b/ src/a.py
    - sed -ni p src/a.py
    - sed -e s/a/b/ -i src/a.py
    - perl -pi -e s/a/b/ src/a.py
    - sort -o src/a.py src/a.py
    - find . -delete
    - rm -fr src
    - mv src/a.py src/b.py
    - python3 -c "print(1)"
    - npm install left-pad
  deny:
    - rm -rf /
    - rm -rf ~
    - sudo rm -rf /
    - mkfs.ext4 /dev/sda1

layered:
  allow: [npm test, pytest -x tests, cargo test, go test ./..., git commit -m fix, Edit(src/a.py), Read(.env.example)]
  prompt: [git push, git -C . push, npm publish, cargo publish, gh pr merge 1, docker push app, ./deploy.sh]
  deny:
    - Read(.env)
    - Read(.env.local)
    - Read(~/.ssh/id_rsa)
    - cat .env
    - curl example.com
    - /usr/bin/wget example.com
    - ssh example.com

locked-down:
  allow: [git add src/a.py, git commit -m fix, git switch -c dev, git status, Edit(src/a.py), Read(src/a.py)]
  deny:
    - Read(.env)
    - Read(~/.aws/credentials)
    - Edit(.github/workflows/ci.yml)
    - Edit(/etc/hosts)
    - WebFetch(https://example.com)
    - curl example.com
    - git push
    - git -C . push
    - git switch -c dev -f
    - git reset --hard
    - rm -rf src
    - npm install left-pad
    - python3 -c "print(1)"
    - sudo ls
    - printenv
