#!/bin/bash
# Runs `firstsweep replicate` or `evaluate` as a Slurm job array, then merges the shards:
#
#   job=$(sbatch --parsable --array=1-8 replicate.sbatch replicate ghodrati2012 --data images --out out)
#   sbatch --dependency=afterok:"$job" replicate.sbatch replicate ghodrati2012 --data images --out out
#
# The array counts from 1. A task that was stopped goes on where it was when it is submitted again.
#SBATCH --job-name=firstsweep
#SBATCH --cpus-per-task=2
#SBATCH --mem=4G
#SBATCH --time=02:00:00
set -euo pipefail

shard=()
if [ -n "${SLURM_ARRAY_TASK_ID:-}" ]; then
  # Set SHARDS when you submit only some of the tasks again.
  shard=(--shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}")
fi
exec "${FIRSTSWEEP:-firstsweep}" "$@" "${shard[@]}" --threads "${SLURM_CPUS_PER_TASK:-1}"
