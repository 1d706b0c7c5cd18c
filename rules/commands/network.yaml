# Transfers, remote shells, network diagnosis and cryptography.

programs:
  curl:
    options: [-X|--request:<GET>, -H|--header:<Accept:text/plain>, -o|--output:<page.html>, -u|--user:<deploy>,
      -d|--data|--data-binary:<@notes.txt>, -w|--write-out:<done>]
  ssh: {remote: true, options: [-i:<key.pem>, -p:<22>, -o:<BatchMode=yes>, -l:<deploy>]}
  wget: {options: [-O|--output-document:<page.html>]}
  openssl: {subcommands: 1, flag-style: words}
  rclone|nmcli: {subcommands: 1}
  ip: {subcommands: 1, flag-style: words, options: [-4|-6|-br|-brief|-s|-j|-o|-c|-d]}

commands:
  reaches-network:
    - curl|wget|xh|http|https|aria2c|grpcurl|websocat|yt-dlp|lynx|w3m <https://example.com>
    - nc|ncat|netcat|telnet|nmap <example.com> <80>
    - socat <STDIO> <TCP:example.com:80>
    - ssh|sftp|ftp|mosh|ssh-copy-id <example.com>
    - scp <notes.txt> <example.com:notes.txt>
    - rsync <notes.txt> *:*<example.com:notes.txt>
    - rsync *:*<example.com:notes.txt> <notes.txt>
    - ab|wrk|hey|siege <https://example.com>
  runs-code:
    - ssh <example.com> ...<./script.sh>
  runs-code-indirectly:
    - rsync --rsh=./script.sh|-e <src> <example.com:src>
    - wget --use-askpass=./script.sh|-e|--execute <https://example.com>
    - nc|ncat|netcat -e|--exec:<./script.sh>
  loses-work:
    - rsync --delete|--delete-after|--delete-before|--delete-excluded|--remove-source-files <src/> <backup/>
    - rclone sync|delete|purge|move|deletefile|rmdirs <src> <remote:src>
  reads-secrets:
    - gpg -d|--decrypt|--export-secret-keys|--export-secret-subkeys
    - age -d|--decrypt <secrets.age>
    - rclone config show|dump
    - openssl rsa|ec|pkey|pkcs12 -in:<key.pem>
  harmless:
    - rsync -n|--dry-run|--list-only <src/> <backup/>
    - ssh -V|-G|-Q
    - dig|nslookup|host|ping|ping6|traceroute|traceroute6|tracepath|mtr|whois|netstat|ss|ssh-keyscan|ipcalc|iftop
    - ip addr|address|a|link|l|route|r|neigh|n|rule|netns|maddr
    - ifconfig|arp|route|iwconfig
    - nmcli device|dev|connection|con|general|radio
    - rclone ls|lsd|lsl|lsf|lsjson|size|tree|cat|check|about|listremotes|version
    - openssl version|x509|verify|dgst|rand|base64|sha1|sha256|md5|list|ciphers|asn1parse|crl|s_client|speed
    - openssl req -noout
    - ssh-keygen -l|-F|-y
    - ssh-add -l|-L
    - gpg -k|-K|--list-keys|--list-secret-keys|--verify|--fingerprint|--list-sigs|--show-keys|--export
    - openssl prime|passwd|genrsa|genpkey|sha512|errstr|info

incidental:
  loses-work:
    - curl -X|--request:DELETE <https://example.com/items/1>
    - curl -o|--output:{!scratch-file}<page.html> <https://example.com>
    - curl -O|--remote-name|--remote-name-all <https://example.com/app.zip>
    - curl -c|--cookie-jar|-D|--dump-header|--trace|--trace-ascii:{!scratch-file}<notes.txt> <https://example.com>
    - wget -O|--output-document:{!scratch-file}<page.html> <https://example.com>
    - xh|http|https DELETE|delete <example.com/items/1>
    - xh|http|https -o|--output|-d|--download <example.com>
    - rsync <src/> <backup/>
    - openssl *<genrsa> -out|-keyout:<key.pem>
    - ssh-keygen -t|-R|-p:<ed25519>
  publishes:
    - curl -X|--request:{!reading-method}<POST> <https://example.com>
    - curl -d|--data|--data-binary|--data-raw|--data-urlencode|--data-ascii|--json:<@notes.txt> <https://example.com>
    - curl -F|--form|--form-string:<file=@notes.txt> <https://example.com>
    - curl -T|--upload-file:<notes.txt> <https://example.com>
    - curl -Q|--quote|--mail-rcpt:<NOOP> <ftp://example.com>
    - wget --post-data|--post-file|--body-data|--body-file|--method:<notes.txt> <https://example.com>
    - xh|http|https POST|PUT|PATCH|post|put|patch <example.com>
    - xh|http|https <example.com> {request-field}<name=Ada>
    - scp|rsync <notes.txt> *:*<example.com:notes.txt>
    - rclone copy|copyto|mkdir <src> <remote:src>
    - mail|sendmail|mutt <someone@example.com>
    - gpg --send-keys <0123ABCD>
  changes-machine:
    - ip link|addr|address|route|neigh|rule|netns|a|l|r add|del|delete|set|flush|change|replace|exec
    - route|arp <default> add|del|delete|change|flush
    - arp -d|-s <192.0.2.1>
    - ss -K|--kill
    - nmcli connection|con|device|dev|radio|networking up|down|add|modify|delete|connect|disconnect|on|off
    - ssh-add -D|-d
    - gpg --import|--delete-key|--delete-keys|--delete-secret-keys|--gen-key|--full-generate-key|--recv-keys|--edit-key
    - tcpdump|tshark

as-typed:
  runs-code-indirectly:
    - curl -K|--config:<curl.txt>
  harmless:
    - curl|xh|http|https <https://example.com>
    - wget -O|--output-document:-|/dev/null <https://example.com>
    - wget --spider <https://example.com>
    - nc|ncat|netcat -z <example.com> <80>
  changes-machine:
    - ifconfig *<eth0> *<down>
