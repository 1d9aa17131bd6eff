#!/usr/bin/env bash
# Checks a submission: the server answers, the image builds, and OpenEnv's validator passes.
set -u

if [ $# -lt 1 ] || [ $# -gt 2 ]; then
  echo "usage: $0 URL [DIR]" >&2
  exit 2
fi
url=${1%/}
folder=${2:-.}

fail() {
  printf 'FAILED: %s\nHint: %s\n' "$1" "$2" >&2
  exit 1
}

need() {
  command -v "$1" >/dev/null || fail "$1 is not installed" "$2"
}

[ -f "$folder/openenv.yaml" ] || fail "$folder has no openenv.yaml" "DIR is the checkout's root."

echo "1/3 POST $url/reset"
need curl "Install curl."
status=$(curl --silent --output /dev/null --write-out '%{http_code}' --max-time 30 \
  ${SENTINEL_API_KEY:+--header "Authorization: Bearer $SENTINEL_API_KEY"} \
  --header 'Content-Type: application/json' --data '{}' --url "$url/reset")
case $status in
  200) ;;
  000) fail "no answer from $url" "Start the server, or wait for the Space to finish building." ;;
  401) fail "the server wants an API key" "Set SENTINEL_API_KEY." ;;
  *) fail "/reset gave status $status" "For a Space, use its .hf.space address, not its page." ;;
esac

echo "2/3 docker build"
need docker "Install Docker."
docker build --quiet "$folder" ||
  fail "the image did not build" "Read the output above; 'docker info' shows if the engine runs."

echo "3/3 openenv validate"
need openenv 'Run: pip install ".[openenv]"'
(cd "$folder" && openenv validate .) ||
  fail "the validator refused the folder" "It refuses symlinks outside .venv: try a fresh clone."

echo "All three checks passed."
