# shellcheck shell=bash
# Set-up that the scripts share. Sourcing this file moves to the root of the checkout.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

say() {
    printf 'hipar: %s\n' "$*" >&2
}

have() {
    command -v "$1" >/dev/null
}

# Installs those of the Debian or Ubuntu packages that are missing. Where it cannot, it names them and goes on.
install_packages() {
    if ! have apt-get; then
        say "this is not Debian or Ubuntu, so nothing is installed. The full set, by its Debian names: $*"
        return
    fi
    local package missing=() offered=() apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300)
    for package; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    if ((EUID)); then
        if [[ -n ${HIPAR_NO_INSTALL:-} ]] || ! have sudo || ! sudo -p "Password, to install ${missing[*]}: " true; then
            say "going on without these packages, which need root: ${missing[*]}"
            return
        fi
        apt=(sudo "${apt[@]}")
    elif [[ -n ${HIPAR_NO_INSTALL:-} ]]; then
        say "going on without these packages: ${missing[*]}"
        return
    fi
    say "installing ${missing[*]}"
    "${apt[@]}" update || say "the package lists could not be updated"
    for package in "${missing[@]}"; do
        if LC_ALL=C apt-cache policy "$package" | grep 'Candidate: [^(]' >/dev/null; then
            offered+=("$package")
        else
            say "this release has no $package; going on without it"
        fi
    done
    "${apt[@]}" install -y --no-install-recommends "${offered[@]}" >/dev/null || say "some packages did not install"
}

# install_from_conda_forge FOLDER PACKAGE...
install_from_conda_forge() {
    if ! have micromamba; then
        say "${*:2} comes from conda-forge, which needs micromamba"
        exit 1
    fi
    micromamba create --yes --quiet --prefix "$PWD/$1" --override-channels --channel conda-forge "${@:2}"
}

find_hipcc() {
    PATH=${HIP_PATH:+$HIP_PATH/bin:}${ROCM_PATH:-/opt/rocm}/bin:$PATH command -v hipcc
}

# Installs what a build needs, and the packages given. A ROCm from AMD is used in place of the distribution's HIP.
set_up() {
    local hipcc packages=(build-essential cmake ninja-build libboost-context-dev libclang-dev "$@")
    hipcc=$(find_hipcc) || true
    [[ -n $hipcc && $(realpath "$hipcc") != /usr/bin/* ]] || packages+=(hipcc libamdhip64-dev rocm-device-libs)
    install_packages "${packages[@]}"

    local tool missing=()
    for tool in cmake "${CC:-cc}" "${CXX:-c++}"; do
        have "${tool%% *}" || missing+=("$tool")
    done
    have ninja || have make || missing+=("ninja or make")
    if ((${#missing[@]})); then
        say "cannot build without: ${missing[*]}"
        exit 1
    fi
    if [[ -e /dev/nvidiactl && ! -x /usr/local/cuda/bin/nvcc ]] && ! have nvcc; then
        say "this machine has an NVIDIA GPU, but no nvcc: install the CUDA toolkit to use it"
    fi
}

# configure TREE [CMAKE OPTION]... HIPAR_KERNELS_FROM may name a built tree, whose library's kernels are then used.
configure() {
    local tree=$1 generator=()
    shift
    if [[ ! -e $tree/CMakeCache.txt ]] && have ninja; then
        generator=(-G Ninja)
    fi
    cmake -S . -B "$tree" "${generator[@]}" -DHIPAR_FEW_ARCHITECTURES=ON "-DHIPAR_KERNELS_FROM=${HIPAR_KERNELS_FROM:-}" "$@"
}

# build TREE [TARGET]...
build() {
    local tree=$1
    shift
    cmake --build "$tree" --parallel "$jobs" --target "${@:-all}"
}
