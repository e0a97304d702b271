# Shared by the scripts in this folder. It leaves the shell at the top of the checkout.
# shellcheck shell=bash
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The active environment from environment.yml has everything.
if [[ ${CONDA_DEFAULT_ENV:-} == *seqsweep ]]; then
  export SEQSWEEP_OWN_PACKAGES=1 PYTHON=${PYTHON:-python}
fi

# Installs those of the named Debian packages that are missing. Elsewhere they are the user's to provide.
need_packages() {
  [[ -z ${SEQSWEEP_OWN_PACKAGES:-} ]] && command -v apt-get >/dev/null || return 0
  local package missing=() as_root=()
  for package in "$@"; do
    dpkg-query -W -f='${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  ((EUID == 0)) || as_root=(sudo)
  echo "Installing ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq >&2 || {
    echo "Cannot install packages. To build without root, see docs/cluster.md." >&2
    exit 2
  }
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2
}

# Makes .cache/NAME from conda-forge, unless it has these packages already, and puts it first on PATH.
use_conda_environment() {
  local prefix=$PWD/.cache/$1 client
  shift
  if [[ $(cat "$prefix/requested" 2>/dev/null) != "$*" ]]; then
    client=$(command -v micromamba || command -v mamba || command -v conda) || {
      echo "This needs micromamba, mamba or conda on PATH, to install from conda-forge: $*" >&2
      exit 2
    }
    rm -rf "$prefix"
    "$client" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
    echo "$*" >"$prefix/requested"
  fi
  PATH=$prefix/bin:$PATH
}

# Open MPI refuses root, the usual user in a container, unless told otherwise.
allow_mpi_as_root() {
  if ((EUID == 0)); then export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1; fi
}
