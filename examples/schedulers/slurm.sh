#!/bin/sh
# Runs conform as a Slurm job array, then merges the shards in one more job.
#
#   slurm.sh DIR SHARDS [ARGUMENTS OF conform run...]
#
# DIR must be on a file system that all nodes share, and conform must be on
# PATH. Ask for resources through sbatch's own variables, such as
# SBATCH_PARTITION=gpu SBATCH_GRES=gpu:1, and for cores with CPUS. The script
# waits, prints the merged summary and exits with the gate's status. Running it
# again finishes the shards that were cut short.
set -eu
dir=${1:?usage: slurm.sh DIR SHARDS [ARGUMENTS...]}
shards=${2:?usage: slurm.sh DIR SHARDS [ARGUMENTS...]}
shift 2
mkdir -p "$dir/logs"

# --resume lets a requeued task carry on where it stopped.
array=$(sbatch --parsable --job-name=conform --array="1-$shards" --requeue \
	--cpus-per-task="${CPUS:-1}" --output="$dir/logs/shard-%a.log" /dev/stdin "$dir" "$@" <<'JOB'
#!/bin/sh
dir=$1
shift
exec conform run "$@" --shard auto --resume --output "$dir/shard-$SLURM_ARRAY_TASK_ID"
JOB
) || exit 2
array=${array%%;*}

# afterany: a shard that fails the gate must still be merged.
status=0
sbatch --wait --quiet --job-name=conform-merge --dependency="afterany:$array" \
	--output="$dir/logs/merge-$array.log" /dev/stdin "$dir" "$array" <<'JOB' || status=$?
#!/bin/sh
exec conform merge "$1"/shard-* --output "$1/merged-$2"
JOB
cat "$dir/logs/merge-$array.log" || exit 2
exit "$status"
