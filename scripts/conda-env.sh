#!/usr/bin/env bash
# Usage: conda-env.sh DIR NAME[=VERSION[=BUILD]]...
# Installs conda-forge packages in DIR, unless all of them are there already.
set -euo pipefail

dir=$1
shift

all_installed() {
	local spec name version build
	for spec; do
		IFS='=' read -r name version build <<<"$spec"
		compgen -G "$dir/conda-meta/$name-$version*-${build:-*}.json" >/dev/null || return 1
	done
}

if all_installed "$@"; then
	exit 0
fi
if ! command -v micromamba >/dev/null; then
	echo "$0: needs micromamba on the PATH to install $*" >&2
	exit 1
fi
action=create
if [[ -d $dir/conda-meta ]]; then
	action=install
fi
micromamba "$action" --yes --quiet --prefix "$dir" --override-channels --channel conda-forge "$@"
