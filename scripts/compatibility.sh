#!/usr/bin/env bash
# Holds the working tree to a release: no incompatible change of the Go API, and
# the same parses from that release's models.
#
# It needs jq.
#
#     scripts/compatibility.sh COMMIT DATA_DIR
set -euo pipefail

release=$1 data=$2
module=$(go list -m)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT

if ! git cat-file -e "$release^{commit}" 2>/dev/null; then
	echo "skipped: this clone lacks the release $release; run git fetch --unshallow"
	exit
fi
mkdir "$work/release"
git archive "$release" | tar -x -C "$work/release"

GOBIN=$work go install golang.org/x/exp/cmd/apidiff@v0.0.0-20261211212107-2c960c75c82f
(cd "$work/release" && "$work/apidiff" -m -w "$work/api" "$module" 2>/dev/null)
"$work/apidiff" -m -incompatible "$work/api" "$module" 2>/dev/null >"$work/changes"
if grep . "$work/changes"; then
	echo "these changes break programs that were written against $release" >&2
	exit 1
fi
echo "ok: no incompatible change of the API"

if [[ ! -f $data/geo/test.tsv || ! -f $data/atis/test.tsv ]]; then
	echo "skipped: the parses need GEO and ATIS in $data"
	exit
fi
(cd "$work/release" && go build -o "$work/old" ./cmd/purport)
go build -o "$work/new" ./cmd/purport

same_parses() {
	local set=$1 model=$2 binary
	for binary in old new; do
		cut -f 1 "$data/$set/test.tsv" | "$work/$binary" parse -m "$model" --json --n-best 3 --explain >"$work/$binary.jsonl"
	done
	# A later release may add fields, so only the old one's are compared.
	jq -nc --slurpfile old "$work/old.jsonl" --slurpfile new "$work/new.jsonl" '
		range($old | length) as $i | $old[$i] | . as $was | paths(type != "object" and (type != "array" or length == 0))
		| . as $path | select(($was | getpath($path)) != ($new[$i] | getpath($path)))
		| {line: ($i + 1), $path, old: ($was | getpath($path)), new: ($new[$i] | getpath($path))}' >"$work/differences"
	if [[ -s $work/differences || ! -s $work/old.jsonl ]]; then
		head "$work/differences" >&2
		exit 1
	fi
	echo "ok: the same $(wc -l <"$work/new.jsonl") parses of $set by $(basename "$model")"
}

# The golden model knows few of these words, so the release also trains two that do.
"$work/old" train "$data/geo/raw/train.tsv" --lexicon "$data/geo/raw/lexicon.tsv" --decoder tree --epochs 8 -o "$work/geo.safetensors" &>/dev/null
"$work/old" train "$data/atis/train.tsv" --hidden 64 --epochs 2 -o "$work/atis.safetensors" &>/dev/null
for set in geo atis; do
	same_parses $set model/testdata/v1.safetensors
done
same_parses geo/raw "$work/geo.safetensors"
same_parses atis "$work/atis.safetensors"
