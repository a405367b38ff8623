#!/bin/bash
# Copies what `make install` built into place. Usage: install.sh BUILD HEADER...
set -euo pipefail
build=$1
shift

# pkg-config files and run paths need whole paths.
prefix=$(realpath --canonicalize-missing --no-symlinks "${PREFIX/#\~/$HOME}")
libdir=$(realpath --canonicalize-missing --no-symlinks "${LIBDIR/#\~/$HOME}")
root=$DESTDIR$prefix
lib=$DESTDIR$libdir

# The loader searches /usr by itself. For any other prefix, programs are told where to look.
run_path=' -Wl,-rpath,${libdir}'
[[ $prefix == /usr ]] && run_path=

# install_library NAME DESCRIPTION REQUIRES LIBS_PRIVATE
install_library() {
    install -Dm644 "$build/lib$1.a" "$lib/lib$1.a"
    install -m644 "$build/lib$1.so" "$lib/lib$1.so.$VERSION"
    ln -sf "lib$1.so.$VERSION" "$lib/lib$1.so.$ABI"
    ln -sf "lib$1.so.$ABI" "$lib/lib$1.so"
    install -Dm644 /dev/stdin "$lib/pkgconfig/$1.pc" <<PC
prefix=${prefix// /\\ }
libdir=${libdir// /\\ }
includedir=\${prefix}/include

Name: $1
Description: $2
Version: $VERSION
Requires: $3
Cflags: -I\${includedir}
Libs: -L\${libdir}$run_path -l$1
Libs.private: $4
PC
}

install -D "$build/footing" "$root/bin/footing"
install -Dm644 docs/footing.1 "$root/share/man/man1/footing.1"
install -Dm644 -t "$root/include" "$@"
install_library footing "Footing's mover, for predicting on a game's client" "" "-lz -lm"
install_library footing-client "The C client for Footing's daemon" "$MSGPACK" ""
install -Dm644 -t "$root/share/footing" configs/demo.json
install -Dm644 -t "$root/share/footing/town" configs/town/*
install -Dm644 -t "$root/share/doc/footing" docs/*.md docs/*.png docs/*.svg
install -Dm644 -t "$root/share/doc/footing/examples" clients/c/examples/*.c
echo "Installed Footing $VERSION under $root"
