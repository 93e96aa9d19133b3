# shellcheck shell=sh
# Installing Debian and Ubuntu packages, for build.sh and .ci/run.

has_apt() {
    command -v apt-get >/dev/null && command -v dpkg-query >/dev/null
}

is_installed() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]
}

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif command -v sudo >/dev/null; then
        sudo "$@"
    else
        echo "There is no sudo here. Run this as root, and try again: $*" >&2
        return 1
    fi
}

# Once a run. One repository that is out of reach need not stop an installation from the others.
update_package_lists() {
    [ -z "${package_lists_updated-}" ] || return 0
    package_lists_updated=yes
    echo "Updating the package lists"
    as_root apt-get -qq update || echo "Going on with the package lists as they are" >&2
}

# Never removes a package to make room for another.
install_missing() {
    missing=
    for package; do
        is_installed "$package" || missing="$missing $package"
    done
    [ -n "$missing" ] || return 0
    echo "Installing what is missing:$missing"
    update_package_lists
    # shellcheck disable=SC2086 # a list of names
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -q --no-install-recommends --no-remove $missing && return
    echo "The installation failed. To settle it yourself, run as root: apt-get install$missing" >&2
    return 1
}
