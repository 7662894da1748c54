#!/usr/bin/env bash
# An experiment under GNU parallel:  examples/sweep-parallel.sh EXPERIMENT DIR [SHARDS] [OPTION]...
# The options go to parallel. For machines that share this folder, add:  --sshloginfile HOSTS --workdir .
set -euo pipefail
experiment=$1 out=$2 shards=${3:-8}

patchvale sweep "$experiment" --dry-run
# The merge names any run that is missing or that failed, so it has the last word.
seq "$shards" | parallel --quote "${@:4}" patchvale sweep "$experiment" --out "$out" --shard "{}/$shards" --threads 1 || true
patchvale sweep "$experiment" --out "$out" --merge
