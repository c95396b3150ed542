#!/usr/bin/env bash
# Has GNU parallel run the shards of a sweep, which must make up the whole. Then runs the recipes
# of the docs.
set -euo pipefail
source .ci/install.sh

need parallel parallel
cargo build --locked --quiet --bin grundy --test suite
grundy=$PWD/target/debug/grundy
manual=$PWD/docs/long-runs.md
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
cd "$folder"

# shards_make_the_whole ROWS ARGUMENT...
shards_make_the_whole() {
    local rows=$1
    shift
    rm -f ./*.csv
    "$grundy" sweep "$@" >whole.csv
    [ "$(wc -l <whole.csv)" -eq $((rows + 1)) ]
    seq 5 | parallel --will-cite --quote --halt now,fail=1 \
        "$grundy" sweep "$@" --threads 1 --shard {}/5 -o 'part-{}.csv'

    # Each row is in exactly one part.
    tail -q -n +2 part-*.csv | sort -n | cmp - <(tail -n +2 whole.csv)
    # The joined parts are a result that a sweep goes on from, and sorts.
    cat part-*.csv >joined.csv
    "$grundy" sweep "$@" -o joined.csv
    cmp joined.csv whole.csv
}

shards_make_the_whole 128 x.xx --heaps 600
shards_make_the_whole 64 subtraction 'take=subsets(1..=6)'

# recipe N: the Nth shell block under "On many machines", with few heaps so that it is quick.
recipe() {
    sed -n '/^### On many machines/,/^## /p' "$manual" |
        awk -v wanted="$1" '/^```/ { inside = /sh$/ && ++seen == wanted; next } inside' |
        sed 's/--heaps 1e6/--heaps 300/'
}

# The last recipe must take every row of the parts, and find none missing.
join_parts() {
    tail -q -n +2 part-*.csv | sort -n >made
    bash -ec "$(recipe 3)"
    tail -n +2 all.csv | cmp - made
    [ -s made ]
    rm ./*.csv
}

rm ./*.csv
PATH=$(dirname "$grundy"):$PATH
PARALLEL=--will-cite bash -ec "$(recipe 1)"
join_parts
for task in $(seq "$(recipe 2 | sed -n 's/.*--array=1-\([0-9]*\).*/\1/p')"); do
    SLURM_ARRAY_TASK_ID=$task SLURM_CPUS_PER_TASK=1 bash -ec "$(recipe 2)"
done
join_parts
