#!/bin/sh
# Puts one of the distribution's programs at a path: unpack-program.sh PATH PACKAGE...
# It comes from the first of those packages that exists, which is unpacked and not installed, since
# installing it would start a server.
set -eu

program=$(basename "$1")
mkdir -p "$(dirname "$1")"
cd "$(dirname "$1")"
shift

find_package() {
    for package in "$@"; do
        apt-cache pkgnames "$package" | grep -x "$package" && return
    done
    return 1
}

if ! package=$(find_package "$@"); then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get -o DPkg::Lock::Timeout=300 update -qq
    package=$(find_package "$@") || { echo "No package has $program: tried $*" >&2; exit 1; }
fi
echo "Unpacking $program from the package $package into $PWD"
apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package"
dpkg-deb --fsys-tarfile "$package"_*.deb |
    tar -xO --no-recursion --exclude './usr/share/*' --wildcards "./usr/*/$program" >"$program.part"
rm "$package"_*.deb
chmod +x "$program.part"
mv "$program.part" "$program"
