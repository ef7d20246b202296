# Sourced by the scripts that need something from Debian.

# unpack_debian PACKAGE DIR: puts a package's files in DIR without installing it.
unpack_debian() {
  mkdir -p "$2"
  (cd "$2" && apt-get download -qq "$1" && dpkg-deb --extract "$1"_*.deb .) || {
    echo "cannot get the Debian package $1; does apt-get update need running?" >&2
    return 1
  }
}
