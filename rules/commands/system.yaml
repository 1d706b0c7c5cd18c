# Processes, and the administration of Linux, macOS and Windows.

programs:
  systemctl: {subcommands: 1, options: [--user|--no-pager|-q|--quiet]}
  launchctl|defaults|diskutil|security|tmutil|hdiutil|ufw|timedatectl|hostnamectl|loginctl|zfs|zpool: {subcommands: 1}
  supervisorctl|resolvectl|csrutil|fdesetup|ollama|adb|reg: {subcommands: 1}
  networksetup|plutil|pmset|nginx|dscl|dscacheutil|systemsetup|date: {flag-style: words}

commands:
  wipes-disk:
    - mkfs|mkfs.ext4|mkfs.xfs|mkfs.vfat|mkfs.btrfs|mke2fs|mkswap|fdisk|sfdisk|gdisk|parted|wipefs|blkdiscard </dev/sdb>
    - diskutil eraseDisk|eraseVolume|partitionDisk|zeroDisk|secureErase|reformat <APFS> <Empty> <disk2>
    - diskutil apfs deleteVolume|deleteContainer <disk2>
    - zfs|zpool destroy <tank>
    - lvremove|vgremove|pvremove </dev/sdb>
  loses-work:
    - crontab -r
    - del|erase|rd|Remove-Item|Clear-Content <notes.txt>
    - tmutil delete|deletelocalsnapshots <2026-01-01>
    - security delete-generic-password|delete-internet-password|delete-keychain|delete-certificate
    - zfs rollback <tank@daily>
  changes-machine:
    - shutdown|reboot|halt|poweroff|Restart-Computer|Stop-Computer
    - systemctl reboot|poweroff|halt|suspend|hibernate
    - userdel|deluser|groupdel|useradd|adduser|usermod|groupadd|passwd|chpasswd|visudo <deploy>
    - iptables|ip6tables -F|--flush|-A|-D|-I|-P|-X
    - ufw disable|enable|reset|allow|deny|delete|default
    - csrutil|fdesetup disable|enable
    - spctl --master-disable|--global-disable
    - systemctl soft-reboot|kexec|rescue|emergency|switch-root
  runs-code:
    - Invoke-Expression|iex|Start-Process <./script.ps1>
    - adb shell
    - xcrun <some-tool>
  runs-code-indirectly:
    - crontab <jobs.txt>
    - launchctl load|bootstrap|submit <agent.plist>
    - wmic <process> call
    - ForEach-Object <Name>
  reaches-network:
    - Invoke-WebRequest|Invoke-RestMethod <https://example.com>
  reads-secrets:
    - security find-generic-password|find-internet-password|dump-keychain|export
    - secret-tool lookup|search
  always-harmless:
    - crontab -l
  harmless:
    - whoami|id|groups|uname|date|cal|uptime|free|nproc|arch|hostname|hostid|locale|getconf|getent|logname|users|w
    - ps|pgrep|pidof|pstree|lsof|fuser|top|htop|btop|iotop|vmstat|iostat|mpstat|pidstat|sar|pmap|who|last|lastlog
    - lscpu|lsblk|lsusb|lspci|lsmod|lshw|lsmem|blkid|findmnt|modinfo|dmidecode|sensors|lsb_release|nvidia-smi|neofetch
    - journalctl|dmesg|sysctl|systemd-analyze
    - kill -l|-0
    - mount|swapon|timedatectl|hostnamectl|systemctl $
    - fdisk|sfdisk|parted -l|--list
    - iptables|ip6tables -L|-S|--list|--list-rules
    - nft list
    - systemctl status|is-active|list-units|is-enabled|is-failed|show|cat|get-default|is-system-running|list-*
    - systemctl --failed
    - service *<nginx> status
    - service --status-all
    - ufw|timedatectl|hostnamectl|loginctl|resolvectl|supervisorctl|csrutil|fdesetup status|show|query|tail|list-*
    - zfs|zpool list|status|get|iostat
    - nginx -t|-T|-v|-V
    - sw_vers|system_profiler|vm_stat|ioreg|mdls|pbcopy|pbpaste|say|afplay|kextstat|xattr|notify-send
    - defaults read|read-type|domains|find
    - launchctl list|print|print-disabled|blame|version|getenv
    - diskutil|hdiutil list|info|activity|verifyVolume|verifyDisk|imageinfo|verify
    - diskutil apfs list
    - security find-certificate|find-identity|list-keychains|verify-cert|show-keychain-info
    - tmutil status|listbackups|latestbackup|listlocalsnapshots|destinationinfo|version
    - log show|stream|stats
    - networksetup -listallhardwareports|-listallnetworkservices|-listnetworkserviceorder|-getinfo|-getdnsservers
    - networksetup -getairportnetwork|-getairportpower|-getwebproxy|-getsecurewebproxy|-getmacaddress|-getcomputername
    - scutil --get|--dns|--proxy|--nwi
    - pmset -g
    - plutil -p|-lint
    - dscl <.> -read|-list|-search
    - dscacheutil -q
    - codesign -d|-v|--display|--verify <App.app>
    - spctl -a|--assess|--status
    - softwareupdate -l|--list|--history
    - pkgutil --pkgs|--files|--pkg-info|--file-info|--check-signature
    - xcode-select -p|--print-path|-v
    - xcrun --find|--show-sdk-path|--show-sdk-version
    - xcrun simctl list
    - sips -g|--getProperty:<pixelWidth> <logo.png>
    - adb devices|logcat|version
    - ollama list|ls|ps|show
    - dir|findstr|tasklist|chcp|ver|systeminfo|wmic
    - reg query
    - Get-ChildItem|Get-Content|Get-Item|Get-Process|Get-Command|Get-Location|Get-Date|Get-Service|Test-Path
    - Select-Object|Select-String|Sort-Object|Measure-Object|Format-Table|Format-List|Out-String|Write-Host|Write-Output
    - systemctl show-environment|whoami

incidental:
  loses-work:
    - Copy-Item|Move-Item|Set-Content|Out-File|copy|move|xcopy|robocopy <notes.txt>
    - journalctl --vacuum-time|--vacuum-size|--vacuum-files|--rotate
    - plutil -convert|-replace|-insert|-remove <Info.plist>
    - sips -z|-Z|-s|-r|-c <logo.png>
  changes-machine:
    - kill|pkill|killall|taskkill|Stop-Process|renice <1234>
    - fuser -k|--kill <3000/tcp>
    - wmic <process> delete|set
    - systemctl stop|start|restart|reload|enable|disable|mask|unmask|kill|daemon-reload|edit|set-default|isolate <nginx>
    - service *<nginx> stop|start|restart|reload
    - supervisorctl stop|start|restart|reload|update|shutdown
    - nginx -s:<stop>
    - mount|swapon *</dev/sdb>
    - umount|swapoff|modprobe|insmod|rmmod|ldconfig|fsck|chsh|update-alternatives|updatedb|purge
    - sysctl *=*<vm.swappiness=10>
    - sysctl -p|--load|--system
    - dmesg -c|-C|--clear|--read-clear
    - hostname *<web>
    - timedatectl|hostnamectl set-*<set-timezone>
    - nft add|delete|flush|insert
    - defaults write|delete|import|rename <com.example.app>
    - launchctl unload|bootout|start|stop|kickstart|enable|disable|remove|kill|setenv <com.example.agent>
    - diskutil|hdiutil mount|unmount|unmountDisk|eject|rename|repairVolume|attach|detach|create
    - security add-generic-password|add-internet-password|add-trusted-cert|import|unlock-keychain|create-keychain
    - tmutil enable|disable|startbackup|stopbackup|restore|addexclusion
    - xattr -d|-c|-w <notes.txt>
    - networksetup -setdnsservers|-setairportpower|-setairportnetwork|-setwebproxy|-setsecurewebproxy|-setmanual|-setdhcp
    - scutil --set <HostName>
    - pmset -a|-b|-c <sleep> <0>
    - dscl <.> -create|-delete|-append|-passwd|-change
    - dscacheutil -flushcache
    - codesign -s|--sign|--remove-signature <App.app>
    - softwareupdate -i|--install|--install-rosetta
    - xcode-select -s|--switch|--install|--reset
    - adb install|uninstall|push|reboot|kill-server
    - ollama pull|rm|create|serve|stop
    - reg add|delete|import
    - systemctl try-restart|reload-or-restart|reenable|reset-failed|revert|preset|link|daemon-reexec|freeze|thaw|set-*
    - pmset sleepnow|displaysleepnow|schedule|repeat
    - security add-certificates|remove-trusted-cert|lock-keychain|set-*

as-typed:
  changes-machine:
    - date -s|--set:<12:00>
