# Installs what Debian or Ubuntu lacks for building and testing vkreel. The other scripts source it.

# Installs those of the named packages that are not installed yet.
install_missing() {
    local package missing=() as_root=()
    for package in "$@"; do
        dpkg-query -W -f '${Status}' "$package" 2>/dev/null | grep -q 'ok installed' || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    if ! command -v apt-get >/dev/null; then
        echo "This is not Debian or Ubuntu. Make sure that you have the likes of: ${missing[*]}" >&2
        return 0
    fi
    echo "Installing ${missing[*]}" >&2
    [ "$(id -u)" = 0 ] || as_root=(sudo)
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${missing[@]}"
}

# The packages for building and running vkreel.
packages_to_run() {
    echo libvulkan1
    command -v c++ >/dev/null || echo build-essential
    command -v npm >/dev/null || echo nodejs npm
    # Lavapipe stands in where no Vulkan driver is installed.
    compgen -G '/usr/share/vulkan/icd.d/*.json' >/dev/null || compgen -G '/etc/vulkan/icd.d/*.json' >/dev/null ||
        echo mesa-vulkan-drivers
}

packages_to_test() {
    packages_to_run
    echo mesa-vulkan-drivers vulkan-validationlayers spirv-tools xvfb libxcb1
    # For the programs in bench/.
    echo glslang-tools libvulkan-dev
    [ -n "${CHROMIUM:-}" ] || echo chromium
    python3 -c 'import ensurepip' 2>/dev/null || echo python3-venv
}
