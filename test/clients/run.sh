#!/usr/bin/env bash
# Runs the five real clients against a scripted model. The clients are copies from npm, with
# an empty environment, processes and a /tmp of their own, and no network but loopback. So they reach
# no account, setting, key or daemon of yours, and nothing outlives the run.
#
#   POPCORN_OLDEST=1                install the oldest version of each that popcorn takes, and not the latest
#   POPCORN_LIKE_A_MAC=1            hide /proc from popcorn, put a space in every path, and link the temporary folder
#   POPCORN_CLIENTS_PREFIX          a folder in which to keep the copies between runs
#   POPCORN_SLOW_TESTS=1            also run the tests that take a quarter of an hour
#
# Arguments go to vitest. Needs Linux with user namespaces, unshare, ip, tmux, bubblewrap, socat, ripgrep and lsof.
set -euo pipefail
cd -P "$(dirname "$0")/../.."

fail() {
  echo "test:clients: $1" >&2
  exit 1
}

apart=(unshare --map-root-user --net --mount --pid --fork --mount-proc --kill-child)

# The second half, which runs inside the namespaces.
if [[ ${1-} == --isolated ]]; then
  [[ $$ == 1 ]] || fail '--isolated is for this script alone.'
  scratch=$2 prefix=$3
  shift 3
  ip link set lo up
  mount -t tmpfs scratch "$scratch"
  mkdir "$scratch"/{bin,home,projects,tmp}

  # Codex keeps its daemon's socket in /tmp. What the run needs from the real one stays in view.
  mount -t tmpfs scratch "$scratch/tmp"
  for folder in "$PWD" "$prefix"; do
    [[ $folder == /tmp/* ]] || continue
    mkdir -p "$scratch$folder"
    mount --bind "$folder" "$scratch$folder"
  done
  # Moved, since the sandbox of an older Codex refuses a /tmp that has a second path.
  mount --no-mtab --move "$scratch/tmp" /tmp
  cd "$PWD"

  projects=$scratch/projects
  if [[ -n ${POPCORN_LIKE_A_MAC-} ]]; then
    projects="$scratch/my projects"
    spaced="$scratch/Application Support"
    mkdir -p "$projects" "$spaced"/{clients,popcorn}
    mount --bind "$prefix" "$spaced/clients"
    mount --bind "$PWD" "$spaced/popcorn"
    prefix=$spaced/clients
    cd "$spaced/popcorn"
    options="--require \"$PWD/test/clients/hide-proc.cjs\""
  fi

  # A PATH of single programs, because any folder of the real one may hold a client of the machine's.
  for program in node git tmux sh bash cat cp env grep ls mkdir mv ps rm sed sleep touch bwrap socat rg; do
    path=$(type -P "$program") || fail "$program is missing."
    ln -s "$path" "$scratch/bin/$program"
  done

  # Not exec: as process 1, this shell reaps what the clients leave behind.
  env -i PATH="$scratch/bin" HOME="$scratch/home" TMPDIR="$projects" LANG=C.UTF-8 NO_COLOR=1 \
    POPCORN_CLIENTS_PREFIX="$prefix" POPCORN_SLOW_TESTS="${POPCORN_SLOW_TESTS-}" \
    POPCORN_OLDEST="${POPCORN_OLDEST-}" POPCORN_LIKE_A_MAC="${POPCORN_LIKE_A_MAC-}" NODE_OPTIONS="${options-}" \
    node node_modules/vitest/vitest.mjs run --project clients --reporter verbose "$@"
  exit
fi

PATH=$PATH:/usr/sbin:/sbin
type -P ip >/dev/null || fail 'ip is missing. Install iproute2.'
type -P tmux >/dev/null || fail 'tmux is missing.'
"${apart[@]}" true || fail 'cannot make namespaces, and will not run the clients without them.'

# Not under /tmp, where Codex's sandbox allows every write.
scratch=$(mktemp -d -p /var/tmp)
trap 'rm -rf "$scratch"' EXIT
prefix=$(realpath -m "${POPCORN_CLIENTS_PREFIX:-$scratch/clients}")
mkdir -p "$prefix" "$scratch/run"
if [[ ! -d $prefix/node_modules/@google/gemini-cli ]]; then
  packages=()
  for adapter in $(grep -l oldestVersion src/clients/*/index.ts); do
    field() { sed -n "s/^  $1: '\(.*\)',$/\1/p" "$adapter"; }
    packages+=("$(field npmPackage)@$([[ -n ${POPCORN_OLDEST-} ]] && field oldestVersion || echo latest)")
  done
  npm install --prefix "$prefix" --ignore-scripts --no-audit --no-fund --loglevel=error "${packages[@]}"
fi

"${apart[@]}" bash test/clients/run.sh --isolated "$scratch/run" "$prefix" "$@"
