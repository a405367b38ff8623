#!/bin/sh
# Runs a command that needs a program which Debian lacks, or has too old. Unless that is on PATH,
# it is first installed from conda-forge under build/.
# Usage: with-tool.sh PROGRAM LEAST_MAJOR_VERSION CONDA_PACKAGE COMMAND...
set -eu
program=$1 least=$2 package=$3
shift 3

version=$("$program" --version 2>/dev/null | sed -n '1s/^v\{0,1\}\([0-9]*\).*/\1/p')
[ "${version:-0}" -lt "$least" ] || exec "$@"

prefix=$(cd "$(dirname "$0")/.." && pwd)/build/conda/$program
if [ ! -e "$prefix/installed" ]; then
    conda=$(command -v micromamba || command -v mamba || command -v conda) || {
        echo "This needs $program $least or later. Install it, or micromamba, which then gets it from conda-forge." >&2
        exit 1
    }
    echo "Installing $package $least from conda-forge in $prefix"
    rm -rf "$prefix"
    "$conda" create -q -y -p "$prefix" --override-channels -c conda-forge "$package=$least" >/dev/null
    touch "$prefix/installed"
fi
# conda-forge keeps .NET in lib/dotnet.
PATH=$prefix/bin:$prefix/lib/dotnet:$PATH exec "$@"
