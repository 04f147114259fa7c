#!/usr/bin/env bash
# Starts a one-node Slurm of its own, and runs a shot through examples/farm/slurm-array.sh.
set -euo pipefail
PATH=$PATH:/usr/sbin:/sbin

skip() {
  echo "Skipped: $1"
  exit 77
}

# The daemons see no network but their own, and the kernel ends them all when this script, their process 1, ends.
isolated=(unshare --net --uts --ipc --pid --mount-proc --fork --kill-child)
if [[ $1 != --isolated ]]; then
  for program in ip munged sbatch slurmctld slurmd; do
    command -v "$program" >/dev/null || skip "$program is not installed; tools/setup.sh farm installs it"
  done
  ((EUID == 0)) || skip "only root can start Slurm"
  refusal=$("${isolated[@]}" true 2>&1) || skip "this system allows no new namespaces: $refusal"
  exec "${isolated[@]}" "$0" --isolated "$@"
fi
shift

# shellcheck source=tests/farm/shot.sh
source "$(dirname "$0")/shot.sh"

start_slurm() {
  hostname localhost
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo  # Slurm's address look-up fails with 127.0.0.1 alone.

  local home=$scratch/slurm
  mkdir -p "$home"/{state,spool}
  mungekey --create --keyfile "$home/munge.key"
  munged --force --key-file "$home/munge.key" --socket "$home/munge.socket" --pid-file "$home/munge.pid" \
    --seed-file "$home/munge.seed" --log-file "$home/munge.log"

  unset "${!SLURM_@}" "${!SBATCH_@}"
  export SLURM_CONF=$home/slurm.conf
  cat >"$SLURM_CONF" <<END
ClusterName=limn-test
SlurmctldHost=localhost
SlurmUser=root
AuthInfo=socket=$home/munge.socket
StateSaveLocation=$home/state
SlurmdSpoolDir=$home/spool
SlurmctldPidFile=$home/slurmctld.pid
SlurmdPidFile=$home/slurmd.pid
MailProg=/bin/true
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0
SlurmdParameters=config_overrides
NodeName=localhost CPUs=2
PartitionName=test Nodes=localhost Default=YES
END
  slurmctld -D &
  controller=$!
  slurmd -D &
  node=$!
  # The daemons must stop writing before their folder goes.
  trap 'kill -KILL "$controller" "$node" || true; wait; rm -rf "$scratch"' EXIT
  until [[ $(sinfo --noheader --format %T 2>/dev/null) == idle ]]; do
    kill -0 "$controller" || fail "slurmctld did not start"
    kill -0 "$node" || fail "slurmd did not start"
    sleep 0.2
  done
}

prepare_shot "$@"
start_slurm
script=$tests/../../examples/farm/slurm-array.sh

sbatch --wait --array=1-3 "$script" "${job[@]}" -o "$awkward out/stage.####.exr" --json || fail "$(cat limn-*.log)"
cat limn-*.log | expect_each_frame_once
expect_local_bytes "$awkward out"

status=0
sbatch --wait --array=2 "$script" "${job[@]}" -o 'part/stage.####.exr' || status=$?
[[ $status == 2 && ! -e part ]] || fail "A part of an array ended with status $status; it must be refused with 2"
