#!/usr/bin/env bash
# Usage: glibc-check.sh VERSION PROGRAM
# Fails if the program needs a glibc newer than VERSION.
set -euo pipefail

oldest=$1 program=$2
needed=$(readelf --version-info "$program" | grep -o 'GLIBC_[0-9][0-9.]*' | cut -d _ -f 2 | sort -V | tail -n 1)
if ! printf '%s\n' "$needed" "$oldest" | sort -V -C; then
	echo "$0: $program needs glibc $needed, and must start on $oldest; build it with make, and without CUDA=DIR" >&2
	exit 1
fi
