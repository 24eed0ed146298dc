#!/usr/bin/env bash
# Installs what lrlab needs and is missing; with --lint the checkers too, with --targets the frameworks
# that it exports to, with --remote an SSH server and Slurm, with --sanitize Clang, and with --package or
# --screenshots what those commands need. Silent when nothing is.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
torch_version=2.11.0
lint_tools=(ruff==0.17.8 mypy==2.5.0)
packages=(
  g++ cmake ninja-build ccache python3 python3-venv
  qt6-base-dev qt6-svg-dev qt6-qpa-plugins libgl-dev libqcustomplot-dev fonts-dejavu-core
  nlohmann-json3-dev libcli11-dev zlib1g-dev libb64-dev libcsv-dev libmuparser-dev libyaml-cpp-dev libgif-dev
  libpng-dev libjpeg-dev libzip-dev libmagic-dev libutf8proc-dev libhwy-dev
  libprotozero-dev libisal-dev libsqlite3-dev rapidjson-dev libeigen3-dev libtomlplusplus-dev
  dataset-fashion-mnist
)

say() { echo "lrlab set-up: $*" >&2; }

install_packages() {
  if ! command -v dpkg-query >/dev/null; then
    say "this is not Debian or Ubuntu, so no system packages are installed; docs/building.md lists what is needed"
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    # shellcheck disable=SC2016
    [[ $(dpkg-query --show --showformat='${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  say "installing with apt-get: ${missing[*]}"
  if [[ $(id -u) != 0 ]]; then
    if ! command -v sudo >/dev/null; then
      say "there is no sudo; as root, run: apt-get install ${missing[*]}"
      exit 1
    fi
    as_root=(sudo)
  fi
  # One unreachable source need not stop packages that come from the others.
  "${as_root[@]}" apt-get update -qq || say "apt-get update failed; trying with the lists at hand"
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -q --no-install-recommends "${missing[@]}"
}

has_torch() { "$1" "$root/packaging/locate_torch.py" >/dev/null 2>&1; }

install_torch() {
  local venv=$root/.deps/venv
  if [[ -n ${LRLAB_TORCH:-} ]] || has_torch python3 || has_torch "$venv/bin/python"; then
    return
  fi
  say "installing PyTorch $torch_version into .deps/venv (about 5 GB with its CUDA libraries; set LRLAB_TORCH to use your own)"
  python3 -m venv --clear "$venv"
  # pip unpacks gigabytes, and /tmp may be in memory.
  local -x TMPDIR=$venv
  if ! "$venv/bin/python" -m pip install "torch==$torch_version" numpy; then
    say "PyTorch $torch_version could not be installed, as pip says above; trying any from 2.7 on"
    "$venv/bin/python" -m pip install "torch>=2.7" numpy
  fi
}

install_lint_tools() {
  local venv=$root/.deps/lint
  [[ $(cat "$venv/installed" 2>/dev/null) != "${lint_tools[*]}" ]] || return 0
  say "installing ${lint_tools[*]} into .deps/lint"
  python3 -m venv --clear "$venv"
  "$venv/bin/python" -m pip install -q "${lint_tools[@]}"
  echo "${lint_tools[*]}" >"$venv/installed"
}

install_targets() {
  local venv=$root/.deps/targets list=$root/packaging/targets.txt
  local python=python3 version=$torch_version packages_folder="" wanted
  has_torch python3 || python=$root/.deps/venv/bin/python
  if has_torch "$python"; then
    read -r version packages_folder < <("$python" -c 'import importlib.metadata as m
torch = m.distribution("torch")
print(torch.version, torch.locate_file(""))')
  else
    python=python3
  fi
  wanted="$(cat "${list%.txt}"*.txt) torch==$version $packages_folder"
  [[ $(cat "$venv/installed" 2>/dev/null) != "$wanted" ]] || return 0
  say "installing the frameworks of packaging/targets.txt into .deps/targets (about 1.6 GB)"
  "$python" -m venv --clear "$venv"
  # With the project's PyTorch on its path, pip does not download another.
  echo "$packages_folder" >"$("$venv/bin/python" -c 'import sysconfig; print(sysconfig.get_path("purelib"))')/torch.pth"
  TMPDIR=$venv "$venv/bin/python" -m pip install -q -r "$list" "torch==$version"
  "$venv/bin/python" -m pip install -q --no-deps --target "$venv/transformers4" -r "${list%.txt}-transformers4.txt"
  echo "$wanted" >"$venv/installed"
}

install_packages "${packages[@]}"
if [[ ${1:-} == --remote ]]; then
  install_packages openssh-client openssh-server munge slurm-client slurmctld slurmd
fi
if [[ ${1:-} == --sanitize ]]; then
  install_packages clang-19 libclang-rt-19-dev llvm-19 lld-19
fi
if [[ ${1:-} == --package ]]; then
  install_packages dpkg-dev file appstream desktop-file-utils shared-mime-info libglib2.0-bin
fi
if [[ ${1:-} == --screenshots ]]; then
  install_packages pngquant
fi
if [[ ${1:-} == --lint ]]; then
  tidy=clang-tidy-22
  apt-cache show "$tidy" >/dev/null 2>&1 || tidy=clang-tidy-19
  install_packages clang-format-19 "$tidy" "${tidy/-tidy/}" git
  install_lint_tools
fi
install_torch
if [[ ${1:-} == --targets || ${1:-} == --screenshots ]]; then
  install_targets
fi
