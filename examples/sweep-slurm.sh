#!/usr/bin/env bash
# An experiment as a Slurm job array, and a merge once it has ended:  examples/sweep-slurm.sh EXPERIMENT DIR [SHARDS]
# Every node needs both paths, and patchvale on its PATH:  cargo install --locked --no-default-features --features cli --path .
# Run it again to fill in whatever a time limit cut off. SBATCH_PARTITION, SBATCH_TIMELIMIT and the like are obeyed.
set -euo pipefail
experiment=$1 out=$2 shards=${3:-8}

patchvale sweep "$experiment" --dry-run
array=$(sbatch --parsable --job-name patchvale --array "1-$shards" --cpus-per-task "${CPUS:-1}" /dev/stdin "$experiment" "$out" "$shards" <<'JOB'
#!/bin/sh
exec patchvale sweep "$1" --out "$2" --shard "$SLURM_ARRAY_TASK_ID/$3" --threads "$SLURM_CPUS_PER_TASK"
JOB
)
sbatch --wait --job-name patchvale-merge --dependency "afterany:${array%%;*}" /dev/stdin "$experiment" "$out" <<'JOB'
#!/bin/sh
exec patchvale sweep "$1" --out "$2" --merge
JOB
