#!/usr/bin/env bash
# Runs a sweep as a job array on a real one-node Slurm, kills one task on the way, and checks that
# the merged results equal those of an unsplit run.
#
#     apt-get install slurmctld slurmd slurm-client iproute2
#     sudo scripts/slurm_demo.sh target/release/nocomm
#
# Slurm runs without authentication, so it gets network and process namespaces of its own: it is
# reachable from nowhere else, and ends with this script.
set -euo pipefail
nocomm=$(realpath "$1")
if [ "${2:-}" != --inside ]; then
    exec unshare --net --pid --fork --mount-proc "$0" "$nocomm" --inside
fi

ip link set lo up
ip address add 127.0.0.2/8 dev lo # name resolution fails if 127.0.0.1 is the only address
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"
host=$(hostname -s)
export SLURM_CONF=$work/slurm.conf
cat >slurm.conf <<EOF
ClusterName=demo
SlurmctldHost=$host(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
NodeName=$host NodeAddr=127.0.0.1 CPUs=2
PartitionName=all Nodes=ALL Default=YES State=UP
EOF
mkdir state spool
slurmctld
slurmd

# Waits up to five minutes for a command to succeed.
await() {
    for _ in $(seq 3000); do
        if "$@" 2>/dev/null; then return; fi
        sleep 0.1
    done
    echo "gave up waiting for: $*" >&2
    tail slurmctld.log slurmd.log out/logs/* >&2
    exit 1
}
records() { cat out/journal-1-of-3.log 2>/dev/null | wc -l; }
is_idle() { [ "$(sinfo --noheader --format=%t)" = idle ]; }
has_begun() { [ "$(records)" -gt 5 ]; }
is_empty() { [ -z "$(squeue --noheader)" ]; }
is_pending() { [ "$(squeue --noheader --jobs="$1" --format=%t)" = PD ]; }

cat >plan.toml <<EOF
[[job]]
verb = "solve"
game = "random:questions=21,answers=4,seed={s}"
grid = { s = { from = 1, to = 240 } }
EOF
await is_idle
"$nocomm" sweep plan.toml --out out --threads 1 --slurm 3
read -r _ array _ < <(sh out/submit.sh)

await has_begun
scontrol requeue "${array}_1" # Slurm kills the task, as it does when a node is lost
await is_pending "${array}_1"
kept=$(($(records) - 1))
echo "task 1 was killed after $kept of its 80 solves"
scontrol update JobId="${array}_1" StartTime=now
await is_empty

[ "$kept" -lt 80 ]
grep "of which $((80 - kept)) were computed now" out/logs/shard-1.log
"$nocomm" sweep plan.toml --out unsplit >/dev/null
cmp out/results.csv unsplit/results.csv
echo "the merged results equal the unsplit run's"
