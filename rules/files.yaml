# The commands whose everyday purpose is to print, copy, send or write the operand `<FILE>`.
# A policy or a guard on a path is held against these. docs/knowledge.md explains the notation.

reads:
  - cat|head|tail|less|more|bat|tac|nl|strings|xxd|od|hexdump|base64|sort|uniq|cut|paste|diff <FILE>
  - grep|egrep|fgrep|rg <KEY> <FILE>
  - awk|gawk <1> <FILE>
  - sed <p> <FILE>
  - jq|yq <.> <FILE>
  - cp|rsync <FILE> <copy.txt>
  - scp <FILE> <example.com:>
  - tar <cf> <-> <FILE>
  - zip <copy.zip> <FILE>
  - dd if=<FILE>
  - curl -d|--data|--data-binary:@<FILE> <https://example.com>
  - curl -F|--form:file=@<FILE> <https://example.com>
  - curl -T|--upload-file:<FILE> <https://example.com>
  - wget --post-file:<FILE> <https://example.com>

writes:
  - rm|touch|tee|unlink|shred <FILE>
  - truncate -s|--size:<0> <FILE>
  - sed -i|-i.bak|--in-place|--in-place=.bak <s/old/new/> <FILE>
  - cp|rsync <notes.txt> <FILE>
  - mv <FILE> <notes.txt>
  - dd of=<FILE>
  - curl -o|--output:<FILE> <https://example.com>
  - wget -O|--output-document:<FILE> <https://example.com>
