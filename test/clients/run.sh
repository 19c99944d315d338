#!/usr/bin/env bash
# Runs the real Claude Code and Codex against a scripted model. The clients are copies from npm, with
# an empty environment and no network but loopback, so they reach no account, setting or key of yours.
#
#   CLAUDE_VERSION, CODEX_VERSION   what to install (default: latest)
#   POPCORN_CLIENTS_PREFIX          a folder in which to keep the copies between runs
#
# Arguments go to vitest. Needs Linux with user namespaces, unshare and ip.
set -euo pipefail
cd "$(dirname "$0")/../.."

fail() {
  echo "test:clients: $1" >&2
  exit 1
}

ip=$(PATH="$PATH:/usr/sbin:/sbin" command -v ip) || fail 'ip is missing. Install iproute2.'
unshare --map-root-user --net true || fail 'cannot make a network namespace, and will not run the clients without one.'

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
prefix=$(realpath -m "${POPCORN_CLIENTS_PREFIX:-$scratch/clients}")
mkdir -p "$prefix" "$scratch"/{bin,home,tmp}
npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error \
  "@anthropic-ai/claude-code@${CLAUDE_VERSION:-latest}" "@openai/codex@${CODEX_VERSION:-latest}"

# A PATH of single programs, because any folder of the real one may hold a client of the machine's.
for program in node git sh bash cat env grep ls mkdir rm sed; do
  ln -s "$(type -P "$program")" "$scratch/bin/$program"
done

unshare --map-root-user --net \
  env -i PATH="$scratch/bin" HOME="$scratch/home" TMPDIR="$scratch/tmp" LANG=C.UTF-8 POPCORN_CLIENTS_PREFIX="$prefix" \
  sh -c '"$0" link set lo up && exec node node_modules/vitest/vitest.mjs run --project clients --reporter verbose "$@"' "$ip" "$@"
