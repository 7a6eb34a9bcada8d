#!/usr/bin/env bash
# Builds the image with buildah, on a base made by mmdebstrap, and runs a whole session against it
# over TLS. Needs root and no container engine. Takes about ten minutes, and leaves nothing behind.
set -euo pipefail
root=$(cd "$(dirname "$0")/.." && pwd)
# shellcheck source=tools/setup.sh
source "$root/tools/setup.sh"
install_packages image

work=$(mktemp -d)
server=
trap '[[ -z $server ]] || kill "$server"; wait; rm -rf "$work"' EXIT
store() { buildah --root "$work/store" --runroot "$work/run" --storage-driver vfs "$@"; }

# From the Debian sources, and with the settings, that apt has here.
# shellcheck disable=SC2016 # apt expands these.
apt-get indextargets --format 'deb $(REPO_URI) $(RELEASE) main' | sort -u |
  mmdebstrap --quiet --variant=apt --setup-hook='copy-in /etc/apt/apt.conf.d /etc/apt' \
    bookworm "$work/base.tar" -
base=$(store from scratch)
store add --quiet "$base" "$work/base.tar" / >/dev/null
store commit --quiet --rm "$base" localhost/base >/dev/null
store bud --isolation chroot --pull-never --format docker --build-arg BASE=localhost/base \
  -f "$root/deploy/Dockerfile" -t localhost/conescope "$root"

container=$(store from --pull-never localhost/conescope)
inside() { store run --isolation chroot "$container" -- "$@"; }
token=$(inside conescope-server init --host localhost)
# The container shares this machine's network, so it listens on loopback.
# shellcheck disable=SC2016 # The inner shell expands $$.
inside sh -c 'echo $$ >pid; exec conescope-server --grpc-listen 127.0.0.1:0 --http-listen 127.0.0.1:0 \
  --require-tokens --tls-cert certificate.pem --tls-key key.pem >addresses' &
for _ in {1..100}; do
  inside grep -qs Monitor addresses && break
  sleep 0.2
done
server=$(inside cat pid)
address=$(inside cat addresses | awk '/^gRPC/ {print $2}')
client() {
  inside env CONESCOPE_SERVER="$address" CONESCOPE_TOKEN="$token" CONESCOPE_CA_CERT=certificate.pem "$@"
}
inside curl -fsS --cacert certificate.pem \
  "$(inside cat addresses | awk '/^Monitor/ {print $2}')readyz"
client conescope study create --id image --display led16 --field-size 2
session=$(client conescope session create --study image --participant simulated --age 30 --quiet)
client conescope-display --device simulated --session "$session" | grep 'Finished after 200 of 200'
client conescope session estimate "$session"
inside conescope demo
echo "The image ran a whole session, as user $(inside id -u)."
