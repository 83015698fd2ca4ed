# shellcheck shell=sh
# task.sh MARK COMMAND...: one task of an srun step. Slurm can signal tasks without the job script, as it does in a
# preemption's grace time, and a task that then exits 0 has not passed. The file MARK tells the job script.
trap 'sluice_signalled=yes' TERM INT HUP QUIT
trap : USR1 USR2 ALRM XCPU
(shift && exec "$@") || exit
await_signaller
[ -z "${sluice_signalled:-}" ] || : >"$1"
