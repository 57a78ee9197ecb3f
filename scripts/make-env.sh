#!/usr/bin/env bash
# Adds random keys for docker-compose.yml to the .env beside it, or to the file given. A key that has a value is kept.
set -euo pipefail

file=${1:-$(dirname "$0")/../.env}
umask 077
touch "$file"
[[ -z $(tail -c 1 "$file") ]] || echo >>"$file"

for name in SKILLOG_OPERATOR_KEY SKILLOG_SEAL_KEY SKILLOG_ADMIN_KEY; do
  if grep -Eq "^[^#=]*${name}[[:space:]]*=[[:space:]\"']*[^[:space:]\"'#]" "$file"; then
    echo "Kept $name"
  else
    key=$(head -c 32 /dev/urandom | base64)
    echo "$name=$key" >>"$file"
    echo "Added $name"
  fi
done
