#!/bin/sh
# Lends a farm one worker for each task of a Slurm array. Each gives its node back once it has had
# no work for IDLE_SECONDS, or a minute before its time is up.
#
#   sbatch --array=1-8 workers.sbatch worker.token [IDLE_SECONDS [WORKER_OPTION...]]
#
# The token and tune-worker must be on a file system that the nodes see. Options may be
# --allow-read for the cluster's software, or --partly-confined on nodes before Linux 6.12.

#SBATCH --job-name=tune-worker
#SBATCH --nodes=1
#SBATCH --exclusive
#SBATCH --time=04:00:00
#SBATCH --signal=B:TERM@60
#SBATCH --requeue
#SBATCH --output=tune-worker-%A-%a.log

token=${1:?give the path of a token file}
idle=${2:-120}
shift $(($# < 2 ? $# : 2))
exec tune-worker --join "$token" --idle-exit "$idle" \
    --name "$SLURMD_NODENAME-$SLURM_ARRAY_JOB_ID.$SLURM_ARRAY_TASK_ID" "$@"
