#!/bin/bash
# Installs Assay behind Caddy on Debian or Ubuntu. Run again, it backs up and upgrades.
set -euo pipefail

fail() { echo "error: $*" >&2; exit 1; }

domain=${1:-} backup=${2:-}
domain=${domain,,}
[[ $domain =~ ^([a-z0-9-]+\.)+[a-z]+$ ]] || fail "Run it as: sudo $0 lims.example.com [BACKUP TO RESTORE]"

root=${INSTALL_PREFIX:-}
source=$(cd "$(dirname "$0")/.." && pwd)
program=$root/opt/assay settings=$root/etc/assay.env data=$root/var/lib/assay
[ -n "$root" ] || [ "$(id -u)" = 0 ] || fail "Run it with sudo."
[ "$source" != "$program" ] || fail "Run it from a checkout of the release that you want."

# Arguments: a file of this folder, its mode, where it goes, and the program's folder if it is not the usual one.
place() {
  sed -E "s#/opt/assay#${4:-$program}#g; s#/etc/assay.env#$settings#g; s#/var/lib/assay#$data#g; s#lims.example.com#$domain#" \
    "$source/deploy/$1" | install -D -m "$2" /dev/stdin "$3"
}

prepare_machine() {
  apt-get update -qq
  DEBIAN_FRONTEND=noninteractive apt-get install -y -qq caddy curl ca-certificates build-essential python3
  id assay &>/dev/null || useradd --system --user-group assay
  mkdir -p "$data" "$root/etc/caddy"
  [ -e "$settings" ] || echo "ASSAY_PUBLIC_URL=https://$domain" | install -m 640 /dev/stdin "$settings"
  grep -q '^ASSAY_PUBLIC_URL=' "$settings" || printf '\nASSAY_PUBLIC_URL=https://%s\n' "$domain" >>"$settings"
  grep -qE "^ASSAY_PUBLIC_URL=.?https://$domain([^a-z0-9.-]|$)" "$settings" ||
    fail "$settings names another address. Give that domain or, if no certificate has printed it yet, correct it there."
  chown root:assay "$settings" && chmod 640 "$settings"
  chown -R assay: "$data" && chmod 700 "$data"
}

# Beside the running release, which goes on if this fails.
build() {
  local from=https://nodejs.org/dist/latest-v24.x sum name
  rm -rf "$program.new" && mkdir -p "$program.new/node" && cd "$program.new"
  read -r sum name < <(curl -fsS "$from/SHASUMS256.txt" | grep "linux-$(dpkg --print-architecture | sed s/amd/x/).tar.gz") ||
    fail "Node 24 could not be fetched for this machine."
  curl -fsS "$from/$name" >node.tar.gz
  echo "$sum node.tar.gz" | sha256sum --check --quiet
  tar -xzf node.tar.gz -C node --strip-components=1 --no-same-owner && rm node.tar.gz
  cp -r "$source"/{package.json,package-lock.json,tsconfig.json,src,console,scripts,assets} .
  PATH=$PWD/node/bin:$PATH npm ci
  PATH=$PWD/node/bin:$PATH npm prune --omit=dev --ignore-scripts
  place assay 755 assay "$PWD"
  chmod -R a+rX .
  cd "$OLDPWD"
}

back_up() {
  [ -e "$program" ] && ! grep -q '^ASSAY_BACKUP_TO=.\?off' "$settings" || return 0
  local said
  said=$("$program.new/assay" backup 2>&1) || [[ $said =~ "nothing to back up"|^"Backed up" ]] ||
    fail "Nothing was upgraded, since the backup failed: $said"
  echo "$said"
}

# Before anything is stopped, so that a lab which is running goes on if this is refused.
restore() {
  local folder=$backup said
  [ ! -f "$backup" ] || folder=$(dirname "$backup")
  # Nightly backups on a disk from another machine belong to that machine's user.
  [ ! -d "$folder/incoming" ] || {
    chown -f assay "$folder"
    chown -fR assay "$folder"/{assay-*.tar*,key.age,files,incoming}
  } || true
  said=$("$program.new/assay" restore "$backup" 2>&1) || [[ $said =~ ^Restored ]] || {
    [ ! -e "$program" ] || said+=$'\n'"To replace what this machine holds, first run: sudo systemctl stop assay && sudo mv $data $data.replaced"
    fail "Nothing was restored. ${said#error: }"
  }
  echo "$said"
}

switch_over() {
  systemctl stop assay 2>/dev/null || true
  [ ! -e "$program" ] || { rm -rf "$program.old" && mv "$program" "$program.old"; }
  rm "$program.new/assay" && mv "$program.new" "$program"
  place assay 755 "$root/usr/local/bin/assay"
  place assay.service 644 "$root/etc/systemd/system/assay.service"
  place Caddyfile 644 "$root/etc/caddy/assay.caddy"
  grep -qsx "import assay.caddy" "$root/etc/caddy/Caddyfile" || printf '\nimport assay.caddy\n' >>"$root/etc/caddy/Caddyfile"
}

start() {
  systemctl daemon-reload
  systemctl enable --now assay caddy
  systemctl reload caddy
  curl -fs --retry 600 --retry-delay 1 --retry-all-errors http://127.0.0.1:8080/readyz >/dev/null ||
    fail "Assay did not start. See why with: journalctl -u assay"
}

assay() { "$root/usr/local/bin/assay" "$@"; }

first_admin() {
  [ "$(assay lab list --json)" = '{"labs":[]}' ] || return 0
  local lab code zone name email
  until
    read -rp "The lab's name: " lab && read -rp "Its code, for sample ids (2 to 10 letters or digits): " code &&
      read -rp "Its time zone (such as America/Denver): " zone || fail "No lab was made. Run this again."
    assay lab create --name "$lab" --code "$code" --time-zone "$zone" >/dev/null
  do :; done
  until
    read -rp "Your name: " name && read -rp "Your email: " email || fail "Make an admin with: sudo assay user create"
    assay user create --lab 1 --role admin --name "$name" --email "$email"
  do :; done
}

prepare_machine
build
if [ -n "$backup" ]; then restore; else back_up; fi
switch_over
start
first_admin
echo "Assay is at https://$domain. Its settings are in $settings."
grep -q '^ASSAY_BACKUP_TO' "$settings" ||
  echo "Backups are on this machine's disk until you name another place there. See docs/backup.md."
