#!/usr/bin/env bash
#SBATCH --job-name=limn
#SBATCH --output=limn-%A_%a.log
#
# Shares a shot among the N tasks of a job array. The arguments are limn's, and limn must be on the nodes' PATH:
#   sbatch --array=1-20 slurm-array.sh run toon.toml 'shot.####.exr' -o 'out/shot.####.exr'
set -euo pipefail

# A part of an array, such as --array=3,7, does not say how many shares there are.
if (($# == 0)) || [[ ${SLURM_ARRAY_TASK_MIN-} != 1 || $SLURM_ARRAY_TASK_MAX != "$SLURM_ARRAY_TASK_COUNT" ]]; then
  echo "Usage: sbatch --array=1-N slurm-array.sh COMMAND ARGUMENTS..." >&2
  echo "To finish a shot, submit the whole array again with --skip-existing." >&2
  exit 2
fi
exec limn "$1" --chunk "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --threads "${SLURM_CPUS_PER_TASK:-1}" "${@:2}"
