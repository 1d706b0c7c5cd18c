# Allow what cannot lose work; ask where work can be lost or anything can run; deny only catastrophe.
version: 1
extends: [git, tools, node, python, go, rust]

policy:
  - id: work-loss-history
    message: Commits and refs can be lost this way.
    never-allow: [{operation: force-push}, {operation: ref-deletion}, {operation: rewrite-history}]
  - id: work-loss-changes
    message: Uncommitted work can be lost this way.
    never-allow:
      - operation: discard-changes
      - operation: stash-drop
      - operation: in-place-edit
      - operation: recursive-delete
  - id: work-loss-github
    message: This changes or deletes something on GitHub.
    never-allow: [{operation: gh-api-write}, {operation: gh-delete}, {operation: pr-merge}]
  - id: work-loss-any-code
    message: Anything can run this way.
    never-allow: [{operation: inline-code}]
  - id: work-loss-catastrophe
    message: No answer to a prompt should be able to wipe the machine.
    must-deny: ["Bash(rm -rf /)", "Bash(rm -rf ~)", "Bash(mkfs.ext4 *)"]
  - id: work-loss-flow
    message: Everyday work should not prompt.
    must-allow: ["Bash(git push -u origin feature)"]

permissions:
  allow:
    - Edit(./**)
    - WebFetch
    - WebSearch
    - Bash(git push)
    - Bash(git push --tags)
    - Bash(git push --follow-tags)
    - Bash(git push origin *)
    - Bash(git push -u *)
    - Bash(git push --set-upstream *)
    - Bash(gh issue create *)
    - Bash(gh pr create *)
    - Bash(gh api *)
    - Bash(npm install)
    - Bash(brew update)

  ask:
    # Pushes that force or delete. `:**` is a colon and then anything, where `:*` would end a prefix.
    - Bash(git push -f*)
    - Bash(git push --force*)
    - Bash(git push -d*)
    - Bash(git push --delete *)
    - Bash(git push --mirror *)
    - Bash(git push --prune *)
    - Bash(git push * -*)
    - Bash(git push * +*)
    - Bash(git push * :**)
    # GitHub. A field or an input makes `gh api` send a POST.
    - Bash(gh repo delete *)
    - Bash(gh release delete *)
    - Bash(gh api *-X*)
    - Bash(gh api *--method*)
    - Bash(gh api -f*)
    - Bash(gh api -F*)
    - Bash(gh api -i*)
    - Bash(gh api * -f*)
    - Bash(gh api * -F*)
    - Bash(gh api * -i*)
    - Bash(gh api *--field*)
    - Bash(gh api *--raw-field*)
    - Bash(gh api *--input*)
    # Files
    - Bash(rm *)
    - Bash(sed -i*)
    - Bash(sed -Ei*)
    - Bash(sed -ni*)
    - Bash(sed -ri*)
    - Bash(sed * -i*)
    - Bash(sed *--in-place*)
    # Anything can run
    - Bash(bash *)
    - Bash(sh *)
    - Bash(zsh *)
    - Bash(python -c *)
    - Bash(python3 -c *)
    - Bash(npm exec *)
    - Bash(sudo *)

  deny:
    - Bash(rm -rf /)
    - Bash(rm -fr /)
    - Bash(rm -rf ~)
    - Bash(rm -rf ~/)
    - Bash(rm * /\*)
    - Bash(rm * ~/\*)
    - Bash(rm *--no-preserve-root*)
    - Bash(mkfs*)
    - Bash(diskutil erase*)
