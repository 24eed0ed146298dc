#!/usr/bin/env bash
# Makes the .deb, the archive and the wheel of a finished release build. `./run package` sets up and builds first.
set -euo pipefail
cd "$(dirname "$0")/.."

cuda=OFF archive=TGZ
if [[ ${1:-} == --cuda ]]; then
  # Gzip would take many minutes over its gigabytes.
  cuda=ON archive=TZST
elif (($# > 0)); then
  echo "lrlab: ./run package takes --cuda, --gpu-check or nothing, got '$1'" >&2
  exit 2
fi

umask 022
work=$PWD/build/packaging out=$PWD/build/packages
rm -rf "$work"
mkdir -p "$work" "$out"
trap 'rm -rf "$work"' EXIT

# dpkg-shlibdeps wants to see the driver's library. An empty one serves, and ties the package to no driver's version.
mkdir "$work/driver"
cc -shared -Wl,-soname,libcuda.so.1 -x c /dev/null -o "$work/driver/libcuda.so.1"

cpack --config build/release/CPackConfig.cmake -G "DEB;$archive" -D "LRLAB_CUDA=$cuda" -B "$work" \
  -D "CPACK_DEBIAN_PACKAGE_SHLIBDEPS_PRIVATE_DIRS=$work/driver"
# From a copy, since pip builds in the source folder.
cp -r resources/python "$work/python"
python3 -m venv "$work/venv"
"$work/venv/bin/python" -m pip wheel -q --no-deps --wheel-dir "$work" "$work/python"

for package in "$work"/*.{deb,tar.*,whl}; do
  mv "$package" "$out"
  du -h "build/packages/$(basename "$package")"
done
