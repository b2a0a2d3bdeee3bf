# Signs in to the example app as an agent would: look, act by refs, see what changed, assert. `make demo` runs it.
set -eu
export DROVER_OUTPUT=pretty DROVER_SESSION=demo
binary=${DROVER:-bin/drover}
trap 'command "$binary" session close >/dev/null; command "$binary" session list | grep -q tabs || command "$binary" daemon stop >/dev/null' EXIT

drover() {
  printf '\n$ drover %s\n' "$*"
  command "$binary" "$@"
}
ref() { echo "$snapshot" | sed -n "s/^ *\(e[0-9]*\): $1.*/\1/p"; }

drover go "$APP"
snapshot=$(drover snapshot)
echo "$snapshot"
drover fill "$(ref 'textbox "Email"')" ada@example.com
drover fill "$(ref 'textbox "Password"')" --from-env APP_PASSWORD
drover click "$(ref 'button "Continue"')" --observe delta
drover expect text role=alert 'Signed in as ada@example.com'
drover expect no-errors
