# shellcheck shell=bash
verb_echo() { printf '%s\0' "$@"; }
verb_say() { printf %s "$1" && printf %s "$2" >&2 && return "$3"; }
verb_digest() { sha256sum; }
verb_ignore() { return 3; }
verb_flood() { head -c 3000000 /dev/zero && head -c 3000000 /dev/zero | tr '\0' x >&2 && echo end >&2; }
verb_pause() { sleep "$1"; }
verb_pid() { echo $$; }
verb_connection() { echo "$SSH_CONNECTION"; }
verb_environment() { env; }
verb_quit() { exit; }
# shellcheck disable=SC2034 # The prelude reads them.
verb_hurry() { tick_seconds=0.01 patience_seconds=$1; }
verb_remind() { reminder=$1; }

tick() {
  [[ -z $reminder ]] || notify "$reminder"
  reminder=
}
