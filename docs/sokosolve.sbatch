#!/usr/bin/env bash
# Solves levels as a Slurm job array, with a shard and a journal for each task.
#
#     sbatch --array=1-16 --mem=4G sokosolve.sbatch RESULTS_DIRECTORY [SOKOSOLVE OPTIONS] INPUT...
#     sokosolve report RESULTS_DIRECTORY -o solved.sok
#
# Give sbatch either --mem or --mem-per-cpu. Slurm refuses the two together, so none is set here.
#
# A task that is requeued, or submitted again, resumes from its journal. Shortly before its
# time runs out, a task requeues itself. To submit only some tasks again, give their total:
#
#     SHARDS=16 sbatch --array=3,7 sokosolve.sbatch ...
#
#SBATCH --job-name=sokosolve
#SBATCH --array=1-16
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#SBATCH --signal=B:USR1@120
#SBATCH --requeue
#SBATCH --open-mode=append
set -u

results=${1:?name a directory for the journals, then the options and the input}
shift
for option; do
    # Many cluster file systems cannot lock a file against other nodes.
    if [[ $option == -o* || $option == --output* || $option == --in-place ]]; then
        echo "leave out $option, and write the collection afterwards: sokosolve report $results -o FILE" >&2
        exit 2
    fi
done
part=${SLURM_ARRAY_TASK_ID:?submit this script with sbatch}
parts=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
threads=${SLURM_CPUS_PER_TASK:-1}
megabytes=${SLURM_MEM_PER_NODE:-$((${SLURM_MEM_PER_CPU:-0} * threads))}
memory=()
((megabytes > 0)) && memory=(--memory "$((megabytes * 85 / 100))M")
mkdir -p "$results" || exit
echo "shard $part/$parts, start $((${SLURM_RESTART_COUNT:-0} + 1)), options: -j $threads ${memory[*]}"

"${SOKOSOLVE:-sokosolve}" -j "$threads" "${memory[@]}" --format lurd "$@" \
    --shard "$part/$parts" --journal "$results/$part-of-$parts.jsonl" >/dev/null &
solver=$!

requeue=
trap 'requeue=yes; kill -TERM "$solver"' USR1
trap 'kill -TERM "$solver"' TERM
# A signal ends the wait before it ends the solver.
while wait "$solver"; status=$?; kill -0 "$solver" 2>/dev/null; do :; done

if [[ $requeue ]]; then
    exec scontrol requeue "${SLURM_ARRAY_JOB_ID}_$part"
fi
# Unsolvable levels (1) and levels that met a limit (3) are results, not failures of the job.
case $status in
    1 | 3) exit 0 ;;
    *) exit "$status" ;;
esac
