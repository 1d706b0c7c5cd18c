# Files, text, archives and search. Recursive deletes and in-place edits are in ../operations.yaml.

programs:
  sed|gsed: {options: [-e|--expression:<s/old/new/>]}
  awk|gawk|mawk|nawk: {options: [-F:<:>, -v:<limit=1>]}
  find:
    flag-style: words
    executes: [-exec, -execdir, -ok, -okdir]
    options: [-name|-iname|-path:<notes.txt>, -type:<f>, -maxdepth:<1>]
  fd|fdfind: {executes: [-x, --exec, -X, --exec-batch]}
  rg|grep|egrep|fgrep: {options: [-e|--regexp:<TODO>]}
  sort: {options: [-k|--key:<1>, -t:<:>]}
  tar|bsdtar|gtar: {options: [-f|--file:<app.tar>, -C|--directory:<build>]}
  7z|7za|7zz|unrar: {subcommands: 1}
  ffmpeg|xmllint: {flag-style: words}

commands:
  wipes-disk:
    - dd <if=/dev/zero> of=/dev/<sdb>
  runs-code-indirectly:
    - rg --pre=./script.sh|--hostname-bin <TODO>
    - fd|fdfind -x|--exec|-X|--exec-batch:<./script.sh>
    - find <.> -exec|-execdir|-ok|-okdir:<./script.sh> <{}> <+>
    - fzf --preview:<./script.sh>
    - fzf --bind:*execute*|*become*|*reload*|*transform*|*preview(*|*preview:*<enter:execute:./script.sh>
    - fzf --listen|--listen-unsafe
    - sed|gsed -f|--file:<script.sed> <notes.txt>
    - sed|gsed {!plain-sed}<'1e ./script.sh'> <notes.txt>
    - sed|gsed -e|--expression:{!plain-sed}<'1e ./script.sh'> <notes.txt>
    - awk|gawk|mawk|nawk -f|--file:<script.awk> <notes.txt>
    - awk|gawk|mawk|nawk {!plain-awk}<'BEGIN{system("./script.sh")}'>
    - tar|bsdtar|gtar --to-command=./script.sh|--use-compress-program|--checkpoint-action|-I <-xf> <app.tar>
    - sort --compress-program=./script.sh <notes.txt>
    - zip -TT|--unzip-command:<./script.sh> <app.zip>
  loses-work:
    - rm|unlink|shred|srm <notes.txt>
    - truncate <--size=0> <notes.txt>
    - dd <if=/dev/zero> of=<notes.txt>
  harmless:
    - ls|cat|head|tail|wc|grep|egrep|fgrep|rg|fd|find|tree|eza|bat|less|file|stat|du|df|diff|cmp|comm|more
    - fdfind|fzf|ag|ack|ugrep|locate|plocate|mdfind|exa|lsd|batcat|dust|duf|ncdu|colordiff|diff3|sdiff|diffstat|look
    - cut|tr|sort|uniq|nl|tac|rev|paste|column|fold|seq|expr|bc|jq|yq|xxd|od|hexdump|strings|tokei|cloc|scc
    - sed|gsed|awk|gawk|mawk|nawk|join|expand|unexpand|fmt|pr|shuf|tsort|numfmt|factor|dc|units|iconv|envsubst|col
    - gron|xq|xmllint|htmlq|csvlook|csvcut|csvstat|glow|ast-grep|pdftotext|pdfinfo|identify|ffprobe|mediainfo
    - basename|dirname|realpath|readlink|mktemp|mkdir|touch|rmdir|mkfifo|namei|pathchk|lsattr|getfacl|split|sync
    - md5|md5sum|shasum|sha1sum|sha224sum|sha256sum|sha384sum|sha512sum|b2sum|cksum|sum|base64|base32|uuidgen
    - zcat|bzcat|xzcat|zstdcat|gzcat|zgrep|zless|zdiff|zipinfo|zipgrep|zip|unzip|ln|chmod|tee
    - gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd|lz4|pigz|brotli
    - tar|bsdtar|gtar -t|--list
    - tar|bsdtar|gtar -c|--create
    - tar|bsdtar|gtar t*|c*<tf> <app.tar>
    - 7z|7za|7zz|unrar l|t|a|h|i <app.7z>
    - cp|mv -n|--no-clobber <notes.txt> <copy.txt>
    - patch --dry-run
    - tee {ordinary-file}<notes.txt> -a|--append
    - pandoc|ffmpeg

incidental:
  loses-work:
    - cp|mv|install|ditto|rename <notes.txt> <copy.txt>
    - tee|sponge {!scratch-file}<notes.txt>
    - ln -f|--force <notes.txt> <link.txt>
    - trash|trash-put|patch|dos2unix|unix2dos|sd|mogrify|strip <notes.txt>
    - gsed -i|--in-place <s/old/new/> <notes.txt>
    - awk|gawk -i:inplace <1> <notes.txt>
    - shuf|iconv|pandoc -o|--output:<notes.txt>
    - find <.> -fprint|-fprint0|-fprintf|-fls:<notes.txt>
    - ast-grep -U|--update-all
    - tar|bsdtar|gtar -x|--extract|--delete|--remove-files
    - tar|bsdtar|gtar x*<xf> <app.tar>
    - unzip -o <app.zip>
    - zip -m|-d|--move|--delete <app.zip> <notes.txt>
    - 7z|7za|7zz|unrar x|e|d <app.7z>
    - gzip|gunzip|bzip2|bunzip2|xz|unxz|zstd|unzstd -f|--force <notes.txt>
    - ffmpeg -y
  changes-machine:
    - chmod -R|--recursive <755> <build>
    - chmod {!private-mode}<u+s> *<build>
    - chown|chgrp|chattr|chflags|setfacl <deploy> <build>

as-typed:
  loses-work:
    - sort -o|--output:<notes.txt>
