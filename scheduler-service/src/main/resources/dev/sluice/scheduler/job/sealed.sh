# shellcheck shell=bash

# sealed ID: prints what Secrets.java sealed at the launch.
verb_sealed() {
  local text
  [[ -f $ATTEMPTS/$1/sealed ]] || return 0
  read -r -n 1000000 text <"$ATTEMPTS/$1/sealed" && printf %s "$text"
}
