#!/bin/bash
# Installs from a clone of a local git URL, deletes the clone, and uses only what was installed:
# from C, and from the Python package. A folder of objects, if given, saves compiling them again.
set -euo pipefail
source_tree=$PWD
work=$(mktemp -d)
daemon=
trap '[[ -z $daemon ]] || kill "$daemon"; rm -rf "$work"' EXIT
prefix="$work/my préfix"
unset MAKEFLAGS MAKELEVEL BUILD SANITIZE

fail() {
    echo "install test: $*" >&2
    exit 1
}

# The repository is made here, so that the test sees uncommitted work and needs no checkout.
git init -q --bare "$work/footing.git"
in_repository=(git --git-dir "$work/footing.git" --work-tree "$source_tree")
"${in_repository[@]}" add --all
"${in_repository[@]}" -c user.name=test -c user.email=test@localhost commit -qm Test
git clone -q "file://$work/footing.git" "$work/clone"

# A file that the clone lacks still shows: make links only its sources' objects, and rebuilds one
# whose header is gone.
if [[ -n ${1-} ]]; then
    mkdir -p "$work/clone/build/obj"
    cp -r "$1"/{server,protocol,clients} "$work/clone/build/obj"
fi

make -s -C "$work/clone" install CFLAGS=-O0 PREFIX="$prefix" >/dev/null
make -s -C "$work/clone" install PREFIX=/usr DESTDIR="$work/stage" >/dev/null
rm -rf "$work/clone" "$work/footing.git"
cd "$work"

[[ $(cd stage/usr && find . | sort) == $(cd "$prefix" && find . | sort) ]] ||
    fail "DESTDIR got other files than PREFIX"
grep -qx 'prefix=/usr' stage/usr/lib/pkgconfig/footing.pc || fail "DESTDIR got into footing.pc"

export PATH="$prefix/bin:$PATH" PKG_CONFIG_PATH="$prefix/lib/pkgconfig"
[[ $(footing --version) == "footing $(pkg-config --modversion footing)" ]] || fail "versions differ"

page=$(MANWIDTH=200 LC_ALL=C man --warnings -l "$prefix/share/man/man1/footing.1" 2>warnings)
grep -q warning: warnings && fail "$(cat warnings)"
for command in $(footing --help | awk '/^  [a-z]/ { print $1 }'); do
    for word in "footing $command" $(footing "$command" --help | grep -oE -- '--[a-z][a-z0-9-]+'); do
        grep -qF -- "$word" <<<"$page" || fail "the man page lacks $word"
    done
done

# check_exports LIBRARY HEADER
check_exports() {
    local declared
    declared=$(grep -oE '\bfooting_[a-z_]+\(' "$prefix/include/$2" | tr -d '(' | sort -u)
    diff <(echo "$declared") <(nm -D --defined-only -j "$prefix/lib/$1.so" | sort) &&
        diff <(echo "$declared") <(nm -g --defined-only -j "$prefix/lib/$1.a" | grep -v ':$\|^$' | sort) ||
        fail "$1 exports other names than $2 declares"
}
check_exports libfooting footing.h
check_exports libfooting-client footing_client.h

# pkg-config escapes its output for a shell, which xargs reads alike.
build() {
    pkg-config --cflags --libs $1 | xargs "${@:2}" -Wall -Wextra -Werror
}
printf '#include <footing.h>\nint main() { return !footing_version(); }\n' >alone.cpp
build footing c++ alone.cpp -o alone
./alone
ldd alone | grep -E 'assimp|libuv|msgpack' && fail "libfooting needs the daemon's libraries"

example=$prefix/share/doc/footing/examples/predict.c
build "footing footing-client" cc -std=c99 "$example" -o shared
build "--static footing footing-client" cc "$example" -o static \
    "$prefix/lib/libfooting.a" "$prefix/lib/libfooting-client.a" -Wl,--as-needed

footing bake "$prefix/share/footing/demo.json" -o demo.footing >/dev/null
exec 3< <(exec footing serve demo.footing --listen 127.0.0.1:0 --admin 127.0.0.1:0 --log-level error)
daemon=$!
read -r -t 60 _ rpc _ <&3
./shared demo.footing demo "${rpc#rpc=}"
./static demo.footing demo "${rpc#rpc=}"

cd "$source_tree"
export FOOTING_BINARY=$prefix/bin/footing
clients/python/tests/package.sh
echo "install test: passed"
