#!/usr/bin/env bash
# The part of prove.sh that runs in the clean system: `prepare TRY URL` as root, and then `use TRY URL` as a user.
set -euo pipefail
try=$2 url=$3
cd /home/guest

install() { DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@" >/dev/null; }

prepare() {
  apt-get update -qq
  install ca-certificates sudo
  update-ca-certificates >/dev/null 2>&1
  case $try in
    deb)
      install ./lrlab_*.deb
      # Before the tools below can bring a library that the package forgot.
      QT_QPA_PLATFORM=offscreen lrlab --version
      ! ldd /usr/bin/lrlab /usr/lib/*/qt6/plugins/platforms/libqxcb.so | grep 'not found' || exit 1
      ;;
    archive) install libegl1 libglx0 libopengl0 libgl1 libfontconfig1 fonts-dejavu-core libdbus-1-3 libx11-xcb1 ;;
    clone) install git && echo 'guest ALL=(ALL) NOPASSWD: ALL' >/etc/sudoers.d/guest ;;
  esac
  install xvfb xauth xdotool openbox x11-apps netpbm procps
  chown -R guest: .
  runuser -u guest -- env HOME="$PWD" PATH="$PWD/.local/bin:/usr/bin" xvfb-run -a -s '-screen 0 1280x720x24' \
    bash /prove use "$try" "$url"
}

wait_until() {
  local tries
  for ((tries = 5 * ${patience:-60}; tries > 0; --tries)); do
    ! "$@" >/dev/null 2>&1 || return 0
    sleep 0.2
  done
  echo "gave up waiting for: $*" >&2
  return 1
}

is_active() { [[ $(xdotool getactivewindow getwindowname) == *"$1"* ]]; }

is_idle() {
  local engine before
  engine=$(pgrep -x lrlab-cli) && before=$(cut -d' ' -f14,15 "/proc/$engine/stat") && sleep 2 &&
    [[ $(cut -d' ' -f14,15 "/proc/$engine/stat") == "$before" ]]
}

save_as() {
  xdotool key ctrl+s
  wait_until is_active Save
  xdotool type "$PWD/$1"
  xdotool key Return
  wait_until test -s "$1"
}

picture() { xwd -root | xwdtopnm 2>/dev/null | pnmtopng >~/window.png; }

work_in_window() {
  "$@" &
  local window=$!
  wait_until is_active lrlab
  wait_until is_idle
  xdotool key ctrl+f
  wait_until is_idle
  picture
  # The button that uses the suggestion, from the window's lower right corner.
  eval "$(xdotool getactivewindow getwindowgeometry --shell)"
  xdotool mousemove --window "$WINDOW" $((WIDTH - 320)) $((HEIGHT - 60)) click 1 sleep 1 key ctrl+r
  wait_until is_idle
  save_as project.json
  xdotool key ctrl+e
  wait_until is_active Export
  save_as schedule.py
  xdotool sleep 1 key Escape sleep 1 key ctrl+q
  wait $window
  wait_until bash -c '! pgrep -x lrlab-cli'

  peak=$(sed -n 's/.*"peak": \([0-9.e-]*\).*/\1/p' project.json)
  echo "the window found a peak of $peak"
  [[ $peak != 0.006 ]]
  grep -q '"status":"finished"' project-runs/*/run.json
  grep -q "def make_scheduler" schedule.py
}

use() {
  openbox 2>/dev/null &
  trap '[[ $? == 0 ]] || picture' EXIT
  if [[ $try == clone ]]; then
    git clone -q "$url" lrlab
    # As .ci/run builds, so that its compiler cache serves.
    export LRLAB_WERROR=ON
    patience=5400 work_in_window lrlab/run
    env -u DISPLAY lrlab/run test
    return
  fi
  if [[ $try == archive ]]; then
    tar -xf lrlab-*.tar.gz
    mv lrlab-*/ "my lrlab"
    "my lrlab/add-to-desktop"
  fi
  work_in_window lrlab
  lrlab-cli train project.json --out run | grep '"status":"finished"'
  lrlab-cli export project.json --to pytorch | cmp - schedule.py
}

"$1"
