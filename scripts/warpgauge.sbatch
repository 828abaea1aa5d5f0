#!/usr/bin/env bash
# Runs warpgauge on every GPU of every node of an allocation:
#
#   sbatch --nodes=64 --gpus-per-node=8 warpgauge.sbatch DIR [OPTION...]
#
# DIR, on a file system that the nodes share, gets a report for each GPU, a log for each node, and
# hosts.txt for `warpgauge compare --expect`. The options go to `warpgauge run`.
#
#   WARPGAUGE               the command, if it is not on PATH
#   WARPGAUGE_NODE_SECONDS  how long to wait for a node (1500)
#
#SBATCH --job-name=warpgauge
#SBATCH --exclusive
#SBATCH --ntasks-per-node=1
#SBATCH --time=30
#SBATCH --no-kill
#SBATCH --no-requeue
set -euo pipefail

refuse() {
  echo "warpgauge.sbatch: $*" >&2
  exit 2
}

[[ $# -ge 1 && $1 != -* ]] || refuse "name a folder for the reports: warpgauge.sbatch DIR [OPTION...]"
[[ -n ${SLURM_JOB_NODELIST:-} ]] || refuse "there is no allocation. Submit this script with sbatch."
warpgauge=$(command -v "${WARPGAUGE:-warpgauge}") ||
  refuse "cannot find '${WARPGAUGE:-warpgauge}'. Set WARPGAUGE to the path of the command."
seconds=${WARPGAUGE_NODE_SECONDS:-1500}
[[ $seconds =~ ^[1-9][0-9]*$ ]] || refuse "WARPGAUGE_NODE_SECONDS is '$seconds', not a whole number."
dir=$1
shift
# An old report would stand in for a node that is dead now.
! compgen -G "$dir/*.json" >/dev/null || refuse "$dir already holds reports. Name a new folder."

options=("$@")
[[ " $* " == *" --device"[\ =]* ]] || options+=(--device all)
# Options that only say how to run, such as --anonymize, must not change the cases.
[[ " $* " =~ \ --(preset|sweep|ops|variants|types|sizes|filter)[\ =] ]] || options+=(--preset driver)

mkdir -p -- "$dir/logs"
scontrol show hostnames "$SLURM_JOB_NODELIST" >"$dir/hosts.txt"
mapfile -t nodes <"$dir/hosts.txt"

# A step inherits a request for each node or task. Left alone, it would also ask its one node for the
# whole job's --gpus, or get none of the GPUs that came with --exclusive.
unset SLURM_GPUS
job=$(scontrol --details show job "$SLURM_JOB_ID")
gpus='(^|,)gpu(:[^:(,]+)?:([0-9]+)(\(|,|$)(.*)' # as in gpu:2(IDX:0-1) or gpu:h100:8
declare -A request
if ! grep -qE 'TresPer(Node|Task|Socket)=[^ ]*gpu' <<<"$job"; then
  while read -r group resources; do
    count=0
    while [[ $resources =~ $gpus ]]; do
      count=$((count + BASH_REMATCH[3]))
      resources=,${BASH_REMATCH[5]}
    done
    ((count == 0)) || for node in $(scontrol show hostnames "$group"); do request[$node]=--gpus=$count; done
  done < <(sed -n 's/^ *Nodes=\([^ ]*\) .* GRES=\(.*\)/\1 \2/p' <<<"$job")
fi

# A step for each node: one step across all of them fails as a whole when a node cannot start.
steps=()
for node in "${nodes[@]}"; do
  timeout --kill-after=10 "$seconds" \
    srun --nodes=1 --ntasks=1 --nodelist="$node" --whole ${request[$node]:+"${request[$node]}"} \
    env WARPGAUGE_HOST="$node" "$warpgauge" run "${options[@]}" --out "$dir/{host}-{uuid}.json" \
    </dev/null >"$dir/logs/$node.log" 2>&1 &
  steps+=($!)
done

failed=0
verdict=0
for index in "${!nodes[@]}"; do
  status=0
  wait "${steps[index]}" || status=$?
  ((status != 0)) || continue
  echo "${nodes[index]}: exit $status; see $dir/logs/${nodes[index]}.log"
  failed=$((failed + 1))
  # A wrong result outranks a node that gave no answer.
  if ((status == 3 || verdict == 3)); then verdict=3; else verdict=4; fi
done
echo "$((${#nodes[@]} - failed)) of ${#nodes[@]} nodes ran cleanly. The reports are in $dir."
exit "$verdict"
