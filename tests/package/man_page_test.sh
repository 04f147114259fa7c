#!/usr/bin/env bash
# man shows the page without a warning, and it holds every flag and example that --help has.
# Usage: man_page_test.sh LIMN PAGE
set -euo pipefail
limn=$1
export LC_ALL=C.UTF-8 MANWIDTH=200

fail() {
  echo "$1" >&2
  exit 1
}

if ! command -v man >/dev/null; then
  echo "Skipped: man is not installed"
  exit 77
fi

warnings=$(man --warnings=w --local-file "$2" 2>&1 >/dev/null)
[[ -z $warnings ]] || fail "$warnings"
page=$(man --local-file "$2")

mapfile -t commands < <("$limn" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z][a-z-]*\) .*/\1/p')
((${#commands[@]})) || fail "limn --help lists no commands"
for command in "${commands[@]}"; do
  help=$("$limn" "$command" --help)
  while read -r text; do
    [[ $page == *"$text"* ]] || fail "The man page lacks this from limn $command --help: $text"
  done < <(grep --only-matching -e '--[a-z-]*' <<<"$help" && tail -n 1 <<<"$help")
done
