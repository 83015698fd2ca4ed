# shellcheck shell=sh
# inside.sh VARIABLES SCRIPT [tethered]: starts a step in a container. The variables come in a file, so that they are
# neither the runtime's arguments nor its settings.
if [ -n "${3:-}" ]; then
  # The container is this task's own, and ends with it. The file goes when the step is over, however that came about.
  (
    while [ -e "$1" ]; do sleep 2; done
    kill -s KILL $$
  ) >/dev/null 2>&1 &
fi
if command -v bash >/dev/null; then
  set -- "$1" "$(command -v bash)" --noprofile --norc -eo pipefail "$2"
else
  set -- "$1" /bin/sh -e "$2"
fi
# shellcheck disable=SC1090 # The job script writes it.
. "$1" && shift && exec "$@"
