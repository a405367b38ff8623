#!/bin/sh
# Installs the package from a wheel and from a git URL, and runs its README's example with each
# against the daemon in $FOOTING_BINARY. It takes msgpack and the build tools from the system.
set -eu
: "${FOOTING_BINARY:?must name the daemon}" "${PYTHON:=/usr/bin/python3}"
package=$(cd "$(dirname "$0")/.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset PYTHONPATH GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE
export PYTHONDONTWRITEBYTECODE=1 PIP_DISABLE_PIP_VERSION_CHECK=1 PIP_NO_CACHE_DIR=1

# setuptools reads pyproject.toml from version 61 on. With an older one, pip must fetch its own.
offline=
if "$PYTHON" -c 'import setuptools as s; exit(int(s.__version__.split(".")[0]) < 61)'; then
    offline="--no-index --no-build-isolation"
fi

check() {
    (cd "$work" && "$work/$1/bin/python" -c '
import footing, pathlib, sys
home = pathlib.Path(footing.__file__).parent
assert home.is_relative_to(sys.prefix) and (home / "py.typed").exists(), home')
    EXAMPLE_PYTHON=$work/$1/bin/python "$PYTHON" -m pytest -q -p no:cacheprovider \
        "$package/../../tests/manual" -k 'test_quick_page and python/README'
    echo "The Python client from $2 runs its example"
}

# A repository of its own, so that uncommitted changes count and no checkout is needed.
copy=$work/repository/clients/python
mkdir -p "$copy"
cp -R "$package/pyproject.toml" "$package/README.md" "$package/src" "$copy"
git -C "$work/repository" init -q
git -C "$work/repository" add -f .
git -C "$work/repository" -c user.name=test -c user.email=test@example.invalid \
    -c commit.gpgsign=false commit -q --no-verify -m test

"$PYTHON" -m venv --system-site-packages --without-pip "$work/from-git"
# shellcheck disable=SC2086 # one word for each flag
"$work/from-git/bin/python" -m pip install -q $offline \
    "git+file://$work/repository#subdirectory=clients/python"

# shellcheck disable=SC2086
"$PYTHON" -m pip wheel -q $offline --no-deps -w "$work/wheels" "$copy"
rm -rf "$work/repository"

# This environment sees nothing of the system's but msgpack.
"$PYTHON" -m venv "$work/from-wheel"
site=$("$work/from-wheel/bin/python" -c 'import site; print(site.getsitepackages()[0])')
msgpack=$("$PYTHON" -c 'import msgpack; print(msgpack.__path__[0])')
cp -R "$msgpack" "$msgpack"-*-info "$site"
"$work/from-wheel/bin/python" -m pip install -q --no-index "$work"/wheels/footing-*.whl

check from-git "a git URL"
check from-wheel "its wheel"
