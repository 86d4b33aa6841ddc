# shellcheck shell=bash
# Installing and building, for the other scripts.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
build=$root/build
# The tests hold the routines' descriptions against these.
math_libraries=(cublas cusparse cusolver cufft)
build_libraries=(libcli11-dev nlohmann-json3-dev libspdlog-dev libfmt-dev rapidjson-dev libffi-dev libminizip-dev zlib1g-dev)

say() { printf '%s\n' "$*" >&2; }

die() {
    say "$@"
    exit 3
}

# Installs those of the Debian or Ubuntu packages that are missing.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        say "No apt here, so these must already be installed, under this system's names: $*"
        return
    fi
    local package missing=() as_root=()
    for package in "$@"; do
        [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] || missing+=("$package")
    done
    ((${#missing[@]} != 0)) || return 0
    ((EUID == 0)) || as_root=(sudo)
    say "Installing ${missing[*]}"
    # The scripts may run side by side, and apt refuses a second caller.
    if ! flock "$root/scripts" "${as_root[@]}" apt-get update -qq >&2 ||
        ! flock "$root/scripts" "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
            apt-get install -y -qq --no-install-recommends "${missing[@]}" >&2; then
        die "Could not install them. As root, run: apt-get install ${missing[*]}"
    fi
}

conda_program() { command -v micromamba || command -v mamba || command -v conda; }

# holds_packages FOLDER PACKAGE... says whether they have all been fetched into it.
holds_packages() {
    local package
    for package in "${@:2}"; do
        grep -qsxF -- "$package" "$1/.packages" || return 1
    done
}

# conda_install FOLDER PACKAGE... makes an environment, unless it has them already.
conda_install() {
    local folder=$1
    shift
    ! holds_packages "$folder" "$@" || return 0
    say "Fetching $* from conda-forge"
    rm -rf "$folder"
    "$(conda_program)" create -q -y -p "$folder" --override-channels -c conda-forge "$@" >&2 ||
        die "Could not fetch them."
    printf '%s\n' "$@" >"$folder/.packages"
}

# find_nvcc [MAJOR] prints the path of an nvcc of that CUDA, or of any from 12.0.
find_nvcc() {
    local nvcc
    for nvcc in "${CUDA_HOME:-}/bin/nvcc" "${CUDA_PATH:-}/bin/nvcc" "$(command -v nvcc)" \
        /usr/local/cuda/bin/nvcc /usr/local/cuda-*/bin/nvcc /opt/cuda/bin/nvcc; do
        if [[ -x $nvcc && $("$nvcc" --version) =~ release\ ([0-9]+) ]] &&
            ((BASH_REMATCH[1] >= 12 && BASH_REMATCH[1] == ${1:-BASH_REMATCH[1]})); then
            printf '%s\n' "$nvcc"
            return
        fi
    done
    return 1
}

# Sets cuda_root to NVIDIA's wheels of CUDA 13; those of 12 have no nvcc.
install_wheels() {
    local folder=$root/.toolkits/wheels parts=(nvcc nvvm crt cudart cccl nvrtc)
    [[ -z ${with_libraries:-} ]] || parts+=("${math_libraries[@]}")
    cuda_root=$folder/nvidia/cu13
    ! holds_packages "$folder" "${parts[@]}" || return 0
    install_packages python3-pip ca-certificates
    say "Fetching CUDA 13.0 with pip"
    rm -rf "$folder"
    python3 -m pip install -q --only-binary :all: --target "$folder" \
        "cuda-toolkit[$(IFS=, && echo "${parts[*]}")]==13.0.*" >&2 ||
        die "Could not fetch it. Install CUDA 12.0 or later, and for an unusual place set CUDA_HOME."
    # nvcc links with these names, and a wheel cannot hold a link.
    ln -s libcudart.so.13 "$cuda_root/lib/libcudart.so"
    ln -s lib "$cuda_root/lib64"
    printf '%s\n' "${parts[@]}" >"$folder/.packages"
}

# provide_cuda [MAJOR] sets cuda_root to an installed toolkit, or to one that it fetches, with the
# math libraries if with_libraries is set.
provide_cuda() {
    local nvcc library packages=(cuda-version=12.9 cuda-nvcc-impl cuda-cudart-dev cuda-nvrtc-dev)
    if nvcc=$(find_nvcc "${1:-}"); then
        cuda_root=$(cd "$(dirname "$nvcc")/.." && pwd)
        if [[ ! -e $cuda_root/include/cuda.h && ! -d $cuda_root/targets ]]; then
            # It is a link or a wrapper, and only the real one knows its folder.
            cuda_root=$("$nvcc" --dryrun -E any.cu 2>&1 | sed -n 's|^#$ _HERE_=\(.*\)/bin/*$|\1|p')
        fi
    elif conda_program >/dev/null; then
        # A fatbin of CUDA 12 loads on more drivers and GPUs than one of 13.
        cuda_root=$root/.toolkits/build
        for library in ${with_libraries:+"${math_libraries[@]}"}; do
            packages+=("lib$library-dev")
        done
        conda_install "$cuda_root" "${packages[@]}"
    elif [[ -z ${1:-} ]]; then
        install_wheels
    else
        die "This needs nvcc of CUDA $1. Set CUDA_HOME to one, or install micromamba or conda, which fetch it."
    fi
}

# configure [CMAKE OPTION...]
configure() {
    install_packages g++ ninja-build cmake "${build_libraries[@]}"
    provide_cuda ""
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$build" --log-level=WARNING -DCULIMIT_NVCC="$cuda_root/bin/nvcc" "$@" >&2
}

# configure_with_tests [CMAKE OPTION...]
configure_with_tests() {
    install_packages libgtest-dev libvalijson-dev libopenblas-serial-dev unzip libxml2-utils dpkg-dev file
    with_libraries=1 configure -DCULIMIT_TESTS=ON -DCULIMIT_WERROR=ON "$@"
}

# python_tools PACKAGE... sets tools to a virtual environment that has them, and no others.
python_tools() {
    tools=$root/.toolkits/python-${1%%[=<>]*}
    ! holds_packages "$tools" "$@" || return 0
    say "Fetching $* with pip"
    install_packages python3-venv ca-certificates
    python3 -m venv --clear "$tools"
    "$tools/bin/python" -m pip install -q --disable-pip-version-check --only-binary :all: "$@" >&2 ||
        die "Could not fetch them."
    printf '%s\n' "$@" >"$tools/.packages"
}

build_targets() { cmake --build "$build" --parallel "$(nproc)" --target "$@" >&2; }
