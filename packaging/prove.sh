#!/usr/bin/env bash
# Tries the packages of `./run package`, and a clone, in a clean Debian:  packaging/prove.sh [deb|archive|clone]...
# It needs root. Each try has a copy of the system, and no view of this checkout. Pictures go to build/proof/.
set -euo pipefail
cd "$(dirname "$0")/.."

tries=("$@")
((${#tries[@]})) || tries=(deb archive clone)
roots=${LRLAB_ROOTS:-/var/tmp/lrlab-roots}
git_port=19418

make_base() {
  [[ ! -e $roots/base/ready ]] || return 0
  command -v debootstrap >/dev/null || apt-get install -y debootstrap
  mkdir -p "$roots"
  debootstrap --variant=minbase --include=ca-certificates bookworm "$roots/base"
  chroot "$roots/base" useradd --create-home --shell /bin/bash guest
  touch "$roots/base/ready"
}

# It reaches its package servers as this computer does.
copy_base() {
  rm -rf --one-file-system "$root"
  cp -a "$roots/base" "$root"
  for file in /etc/{resolv.conf,hosts,pip.conf} /usr/local/share/ca-certificates; do
    [[ ! -e $file ]] || cp -rL --parents "$file" "$root"
  done
  # An installed Debian has these too, and a lent compiler cache serves only the same headers.
  printf 'deb http://deb.debian.org/%s main\n' 'debian bookworm-updates' 'debian-security bookworm-security' \
    >>"$root/etc/apt/sources.list"
  echo 'Acquire::Check-Valid-Until "false";' >"$root/etc/apt/apt.conf.d/mirror"
  printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d"
  chmod +x "$root/usr/sbin/policy-rc.d"
  cp packaging/prove_inside.sh "$root/prove"
}

# In namespaces of its own, so that no mount and no process outlasts it.
inside() {
  # shellcheck disable=SC2016
  unshare --mount --pid --fork --kill-child bash -ec '
    mount --bind "$0" "$0"
    mount -t proc proc "$0/proc"
    mount --rbind /dev "$0/dev"
    cd "$0" && mkdir old && pivot_root . old && umount --lazy /old
    exec env -i HOME=/root PATH=/usr/sbin:/usr/bin LANG=C.UTF-8 bash /prove "$@"' "$root" "$@"
}

make_base
mkdir -p build/proof
for try in "${tries[@]}"; do
  root=$roots/$try
  copy_base
  case $try in
    deb) cp build/packages/lrlab_*.deb "$root/home/guest" ;;
    archive) cp build/packages/lrlab-[0-9]*.tar.gz "$root/home/guest" ;;
    clone)
      git daemon --listen=127.0.0.1 --port=$git_port --export-all --strict-paths --interpolated-path="$PWD/.git" \
        --reuseaddr "$PWD/.git" &
      trap 'kill $!' EXIT
      [[ -z ${CCACHE_DIR:-} ]] || { mkdir "$root/home/guest/.cache" && cp -r "$CCACHE_DIR" "$root/home/guest/.cache/ccache"; }
      ;;
    *) echo "lrlab: expected deb, archive or clone, got '$try'" >&2 && exit 2 ;;
  esac
  status=0
  inside prepare "$try" "git://127.0.0.1:$git_port/lrlab" || status=$?
  cp "$root/home/guest/window.png" "build/proof/$try.png" || true
  ((status == 0)) || exit $status
  echo "$try: passed"
done
