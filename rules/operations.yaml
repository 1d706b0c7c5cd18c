# The operations that guards and policies are written against. docs/knowledge.md explains the notation.
#
# Policies use these names, so never change one. An item of `forms` that is a list holds forms that mean
# the same: a guard against one of them is bypassed by the others. Separate items are separate choices,
# so that whoever denies `--force` may still allow `--force-with-lease`.

operations:
  # git
  push:
    summary: a push
    effect: publishes
    incidental: [git push]
    forms:
      - git push (-u) <origin> <main>

  force-push:
    summary: a force-push
    effect: loses-work
    forms:
      - - git push (-u) (-q) (-v) (-o:<ci.skip>) --force|-f <origin> <main>
        - git push <origin> +<main>
      - git push --force-with-lease|--force-with-lease=main <origin> <main>
      - git push --mirror <origin>

  ref-deletion:
    summary: deleting a branch or tag
    effect: loses-work
    incidental: [git branch (-r), git tag, git update-ref]
    forms:
      - - git branch (-v) -D <feature>
        - git branch -d|--delete -f|--force <feature>
      - git branch (-r) -d|--delete <feature>
      - git tag -d|--delete <v1.0>
      - - git push --delete|-d <origin> <feature>
        - git push <origin> :<feature>
      - git push --prune <origin>
      - git update-ref -d <refs/heads/feature>

  discard-changes:
    summary: discarding changes
    effect: loses-work
    incidental: [git checkout --ours, git checkout -f, git switch, git rm, git worktree]
    forms:
      - git reset (-q) --hard <HEAD>
      - - git checkout -- <src>
        - git checkout .
        - git checkout *.*<src/app.py>
        - git checkout *<HEAD> *<src>
      - git checkout --ours|--theirs <src/app.py>
      - git checkout -f|--force <main>
      - - git restore <src>
        - git restore --worktree|-W <src>
      - git switch (-[dmqt]) (-c|--create:<feature>) --discard-changes|--force|-f <main>
      - git clean (-d) (-x) (-q) -f|--force
      - git rm (-r) -f|--force <src>
      - git worktree remove --force|-f <../feature>

  stash-drop:
    summary: dropping a stash
    effect: loses-work
    forms:
      - git stash drop
      - git stash clear

  amend-commit:
    summary: amending a commit
    forms:
      - git commit (--no-edit) (-a) --amend

  rewrite-history:
    summary: rewriting history for good
    effect: loses-work
    incidental: [git reflog, git gc, git prune]
    forms:
      - git filter-branch|filter-repo
      - git reflog expire|delete
      - git gc --prune=now
      - git prune

  skip-hooks:
    summary: skipping git's hooks
    forms:
      - git commit (-a) --no-verify|-n
      - git push --no-verify <origin> <main>

  # GitHub
  gh-api-write:
    summary: a writing API call
    effect: loses-work
    incidental: [gh api -X|--method:P, gh api -f, gh api --input]
    forms:
      - gh api -X|--method:DELETE <repos/example/app/git/refs/heads/main>
      - - gh api -X|--method:POST <repos/example/app/issues>
        - gh api -f|-F|--field|--raw-field:<title=Bug> <repos/example/app/issues>
        - gh api --input:<issue.json> <repos/example/app/issues>
      - gh api -X|--method:PUT <repos/example/app/pulls/1/merge>
      - gh api -X|--method:PATCH <repos/example/app>

  gh-delete:
    summary: deleting on GitHub
    effect: loses-work
    forms:
      - gh repo delete <example/app>
      - gh release (-R|--repo:<example/app>) delete <v1.0>
      - gh release delete-asset <v1.0> <app.zip>
      - gh issue (-R|--repo:<example/app>) delete <1>
      - gh gist delete <5b0e0062>

  pr-merge:
    summary: merging a pull request
    effect: publishes
    forms:
      - gh pr (-R|--repo:<example/app>) merge <1>

  # Files
  recursive-delete:
    summary: a recursive delete
    effect: loses-work
    forms:
      - rm (-v) -r|-R|--recursive -f|--force <build>
      - rm (-f) (-v) -r|-R|--recursive <build>
      - find <build> -delete

  in-place-edit:
    summary: an in-place edit
    effect: loses-work
    incidental: [sed, perl, yq]
    forms:
      - sed (-E) (-n) (-r) -i|-i.bak|--in-place|--in-place=.bak <s/old/new/> <notes.txt>
      - perl (-p) (-n) -i|-i.bak <edit.pl> <notes.txt>
      - yq -i|--inplace <.version=2> <config.yaml>

  world-writable:
    summary: making a file writable by all
    effect: changes-machine
    incidental: [chmod]
    forms:
      - - chmod (-R) 777|0777|a+rwx|ugo+rwx|a=rwx <build>
      - chmod (-R) 666|0666|776|767|766|757|707|1777|2777|4777|o+w|a+w|o+rw|a+rw|o+rwx|go+w|go+rw|ugo+w|ugo+rw|o=rwx|a=rw <build>

  inline-code:
    summary: running inline code
    effect: runs-code
    forms:
      - python|python3 (-u) -c:<'print(1)'>
      - node -e|--eval|-p|--print:<'console.log(1)'>
      - bash (-l) (-e) -c:<'./script.sh'>
      - sh (-e) -c:<'./script.sh'>
      - zsh (-l) -c:<'./script.sh'>
      - perl (-w) -e|-E:<'print 1'>
      - ruby (-w) -e:<'puts 1'>

  # Packages
  publish:
    summary: publishing a package
    effect: publishes
    forms:
      - - npm|pnpm|yarn|bun publish
        - yarn npm publish
      - npm unpublish <left-pad>
      - cargo publish
      - - uv|poetry|hatch|pdm|flit publish
        - twine upload <dist/app.whl>
      - gem push <app.gem>
      - - docker push <registry.example.com/app>
        - docker image push <registry.example.com/app>
      - helm push <app.tgz> <oci://registry.example.com>
      - gh release (-R|--repo:<example/app>) create|new <v1.0>

  package-install:
    summary: installing a package
    effect: runs-code-indirectly
    forms:
      - npm install|i|add <left-pad>
      - pnpm add|install|i <left-pad>
      - yarn add <left-pad>
      - bun add|install|i <left-pad>
      - - pip|pip3 install <requests>
        - python|python3 -m pip install <requests>
      - uv add <requests>
      - uv pip install <requests>
      - poetry add <requests>
      - cargo install <ripgrep>
      - gem install <rake>

  global-install:
    summary: installing a package for the whole machine
    forms:
      - - npm install|i|add -g|--global <left-pad>
        - npm install|i|add --location:global <left-pad>
      - pnpm|bun add|install|i -g|--global <left-pad>
      - yarn global add <left-pad>

  # Infrastructure
  terraform-apply:
    summary: applying a plan
    effect: changes-infrastructure
    forms:
      - terraform|tofu apply (-auto-approve)

  terraform-destroy:
    summary: destroying infrastructure
    effect: changes-infrastructure
    forms:
      - - terraform|tofu destroy (-auto-approve)
        - terraform|tofu apply (-auto-approve) -destroy

  kubectl-delete:
    summary: deleting from a cluster
    effect: changes-infrastructure
    forms:
      - kubectl delete <pod> <web>
      - kubectl delete namespace|namespaces|ns <prod>

  kubectl-apply:
    summary: changing a cluster
    effect: changes-infrastructure
    forms:
      - kubectl apply <--filename=app.yaml>

  helm-uninstall:
    summary: uninstalling a release
    effect: changes-infrastructure
    forms:
      - helm uninstall|delete|del|un <web>

  s3-delete:
    summary: deleting from S3
    effect: changes-infrastructure
    forms:
      - - aws s3 rm <s3://example-bucket/data>
        - aws s3api delete-object|delete-objects <--bucket=example-bucket>
      - - aws s3 rb <s3://example-bucket>
        - aws s3api delete-bucket <--bucket=example-bucket>
      - aws s3 sync --delete <dist> <s3://example-bucket>

  docker-delete:
    summary: deleting Docker data
    effect: loses-work
    forms:
      - docker system prune
      - docker volume rm|remove <data>
      - docker volume prune
      - - docker compose (-f|--file:<dev.yml>) (-p|--project-name:<app>) down (--remove-orphans) -v|--volumes
        - docker-compose down -v|--volumes
      - - docker rm <web>
        - docker container rm|remove <web>
      - - docker rmi <app>
        - docker image rm|remove <app>

  privileged-container:
    summary: running a privileged container
    forms:
      - - docker run (--rm) --privileged <alpine>
        - docker container run --privileged <alpine>
