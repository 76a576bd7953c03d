#!/usr/bin/env bash
# Installs the committed HEAD in the ways that a user would, and runs the demo
# with each binary outside the checkout.
set -euo pipefail

root=$(git rev-parse --show-toplevel)
module=$(go list -m)
version=v0.0.1
work=$(mktemp -d)
trap 'chmod -R u+w "$work"; rm -rf "$work"' EXIT

demo() {
	(cd "$work" && "$1" demo | grep -F '(turn_off (lights kitchen:room))' >/dev/null)
	echo "ok: $2"
}

git clone --quiet "file://$root" "$work/clone"
(cd "$work/clone" && GOBIN=$work/from-clone go install ./cmd/purport)
demo "$work/from-clone/purport" "go install in a clone"

# A file proxy with this module alone. Its dependencies come from the local cache.
versions=$work/proxy/$module/@v
mkdir -p "$versions"
echo $version >"$versions/list"
echo "{\"Version\": \"$version\"}" >"$versions/$version.info"
git -C "$root" show HEAD:go.mod >"$versions/$version.mod"
git -C "$root" archive --format=zip --prefix="$module@$version/" HEAD >"$versions/$version.zip"
zip --quiet --delete "$versions/$version.zip" '*/'
proxies=file://$work/proxy,file://$(go env GOMODCACHE)/cache/download,$(go env GOPROXY)
(cd "$work" && GOBIN=$work/from-proxy GOMODCACHE=$work/modules GOPROXY=$proxies GOSUMDB=off CGO_ENABLED=0 \
	go install -trimpath "$module/cmd/purport@$version")
"$work/from-proxy/purport" --version | grep -F $version >/dev/null
demo "$work/from-proxy/purport" "go install $module/cmd/purport@$version"

platform=$(go env GOOS)/$(go env GOARCH)
make -C "$work/clone" --silent dist PLATFORMS="$platform"
tar -xzf "$work"/clone/dist/*.tar.gz -C "$work"
binary=$(find "$work" -maxdepth 2 -path '*purport_*' -name purport)
(($(wc -c <"$binary") < 50 << 20))
demo "$binary" "the archive for $platform, whose binary is under 50 MiB"
