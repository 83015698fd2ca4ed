# shellcheck shell=bash disable=SC2154 # Part of the job script.
# Tells a step that failed from one that Slurm failed. An ordinary failure asks Slurm nothing.

# What srun and Open MPI say when a node stops answering, often minutes before the controller notices.
node_trouble='^srun: error: .*(Node failure on|io error with slurmstepd|Task launch for .* failed on node'
node_trouble+='|Timed out waiting for job step|Unable to (confirm allocation|create step))'
node_trouble+='|(ORTE|PRTE) has lost communication|An (ORTE|PRTE) daemon has unexpectedly failed'

# blame_cluster: prints a line of the record. Any step can print those words, so only a silent node is evidence.
# srun waits for a dead node without a word, so a step that ran out of time on several nodes is suspect too.
blame_cluster() {
  local words said nodes=${SLURM_JOB_NUM_NODES:-1} hung=$' (timeout|silence)\n'
  [[ -n ${SLURM_JOB_ID:-} ]] || return 0
  words=$(tail -c 262144 -- "$folder/log" | LC_ALL=C grep -aE "$node_trouble|^srun: error: .*: Out Of Memory$")
  [[ -n $words || ($nodes != 1 && $record =~ $hung) ]] || return 0
  [[ $words != *': Out Of Memory'* ]] || { echo out-of-memory && return; }
  said=$(timeout -k 2 30 srun --overlap --nodes="$nodes" --ntasks="$nodes" --ntasks-per-node=1 --cpus-per-task=1 \
    --gres=none --mpi=none --chdir=/ true 2>&1)
  case $? in 0) return ;; 124 | 137) said+=' timed out' ;; esac
  if [[ $said =~ failed\ on\ node\ ([A-Za-z0-9_.-]+) ]]; then
    echo "lost ${BASH_REMATCH[1]}"
  elif [[ $said =~ timed\ out|Node\ failure|Unable\ to\ contact|has\ expired|already\ completing ]]; then
    echo lost
  fi
}
