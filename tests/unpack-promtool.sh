#!/bin/sh
# Puts the distribution's promtool in a folder. Its package is unpacked and not installed, since
# before Debian 13 it is Prometheus's own, which would start a server.
set -eu

mkdir -p "$1"
cd "$1"
if ! apt-cache show prometheus >/dev/null 2>&1; then
    as_root=
    [ "$(id -u)" = 0 ] || as_root=sudo
    $as_root apt-get -o DPkg::Lock::Timeout=300 update -qq
fi
package=$(apt-cache pkgnames promtool | grep -x promtool || echo prometheus)
echo "Unpacking promtool from the package $package into $1"
apt-get download -qq -o APT::Sandbox::User="$(id -un)" "$package"
dpkg-deb --fsys-tarfile "$package"_*.deb | tar -xO ./usr/bin/promtool >promtool.part
rm "$package"_*.deb
chmod +x promtool.part
mv promtool.part promtool
