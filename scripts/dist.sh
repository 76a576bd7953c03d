#!/usr/bin/env bash
# Usage: dist.sh VERSION OS/ARCH...
# Builds an archive and a wheel for each platform in dist/, and lists all of
# that version in dist/SHA256SUMS. ARCH-gpu is the GPU build, which has no wheel,
# and for which make sets the C flags and OLDEST_GLIBC. PYTHON must have hatchling.
set -euo pipefail
shopt -s nullglob
cd "$(dirname "$0")/.."

version=$1
shift
stage=$(mktemp -d)
trap 'rm -rf "$stage"' EXIT
mkdir -p dist
wheels=none # how the names of this version's start

for platform; do
	os=${platform%/*} arch=${platform#*/}
	name=purport_${version}_${os}_${arch}
	mkdir "$stage/$name"
	cgo=0 tags='' output=$stage/$name/
	if [[ $arch == *-gpu ]]; then
		cgo=1 tags=gpu output=$stage/$name/purport-gpu
	fi
	CGO_ENABLED=$cgo GOOS=$os GOARCH=${arch%-gpu} "${GO:-go}" build -trimpath -tags "$tags" \
		-ldflags "-s -w -X main.release=$version" -o "$output" ./cmd/purport
	if [[ $arch == *-gpu ]]; then
		scripts/glibc-check.sh "$OLDEST_GLIBC" "$output"
	else
		binaries=("$output"*)
		(cd python && PURPORT_WHEEL_BINARY=${binaries[0]} PURPORT_WHEEL_PLATFORM=$platform \
			PURPORT_WHEEL_VERSION=$version "${PYTHON:-python3}" -m hatchling build --target wheel --directory "$stage")
		wheel=$(basename "$stage"/*.whl)
		wheels=${wheel%%-py3-*}-py3-
		mv "$stage/$wheel" dist
	fi
	cp LICENSE ./*.md "$stage/$name"
	if [[ $os == windows ]]; then
		(cd "$stage" && zip -qr "$name.zip" "$name")
	else
		tar -C "$stage" -czf "$stage/$name.tar.gz" "$name"
	fi
	mv "$stage/$name".* dist
done

cd dist
if command -v sha256sum >/dev/null; then
	sha256sum "purport_${version}_"* "$wheels"* >SHA256SUMS
else
	shasum -a 256 "purport_${version}_"* "$wheels"* >SHA256SUMS
fi
cat SHA256SUMS
