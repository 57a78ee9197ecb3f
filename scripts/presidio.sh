#!/usr/bin/env bash
# Runs Presidio's analyzer with spaCy's small English model on 127.0.0.1, for development and tests.
#
#   scripts/presidio.sh --install    downloads both into ${XDG_CACHE_HOME:-~/.cache}/skillog, unless they are there
#   scripts/presidio.sh --check      only says whether they are installed
#   scripts/presidio.sh PORT         serves in the foreground, without the network, and prints its URL; 0 is any port
#
# The install takes Python, spaCy and the model from conda-forge if there is micromamba. Otherwise it needs Python 3.11
# to 3.14 with venv, and spaCy downloads the model itself.
set -euo pipefail

readonly presidio_version=2.2.366 spacy_version=3.8.16 model_version=3.8.0
readonly home="${XDG_CACHE_HOME:-$HOME/.cache}/skillog/presidio-$presidio_version-$spacy_version-$model_version"
readonly python="$home/bin/python"
# An environment cannot be renamed into place, so this file tells a whole install from one that was cut short.
readonly installed="$home/installed"

fail() {
  echo "presidio.sh: $1" >&2
  exit "${2:-1}"
}

pip_install() { "$python" -m pip install --quiet --root-user-action=ignore "$@"; }

install() {
  echo "Installing Presidio $presidio_version into $home" >&2
  rm -rf "$home"
  if command -v micromamba >/dev/null; then
    # Presidio has upper bounds for numpy and preshed. Meeting them here keeps pip from replacing conda's builds.
    micromamba create -q -y -p "$home" --override-channels -c conda-forge python=3.12 pip 'numpy<2.5' 'preshed<3.0.14' \
      "spacy=$spacy_version" "spacy-model-en_core_web_sm=$model_version"
    pip_install "presidio-analyzer==$presidio_version"
  else
    python3 -m venv "$home" || fail "Install micromamba, or Python 3.11 to 3.14 with venv."
    pip_install "presidio-analyzer==$presidio_version" "spacy==$spacy_version"
    "$python" -m spacy download --direct "en_core_web_sm-$model_version"
  fi
  touch "$installed"
}

require_install() { [[ -f $installed ]] || fail "Presidio is not installed. Run scripts/presidio.sh --install."; }

case ${1:-} in
  --install) [[ -f $installed ]] || install ;;
  --check) require_install ;;
  '' | *[!0-9]*) fail "Usage: scripts/presidio.sh --install | --check | PORT" 64 ;;
  *)
    require_install
    exec "$python" -I "$(dirname "$0")/presidio-server.py" "$1"
    ;;
esac
