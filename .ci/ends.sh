# shellcheck shell=bash
# The stages of .ci/run that hold the oldest and newest toolchains. Each runs a short set of tests.
# shellcheck disable=SC2154 # .ci/run sets `lean`, `jobs` and `first_tree`

ends=$PWD/build-ends
tools_only=("${lean[@]}" -DHIPAR_BUILD_TESTS=OFF -DHIPAR_BUILD_EXAMPLES=OFF)

# fetch NAME PACKAGE... installs them in $ends/NAME.
fetch() {
    [[ -d $ends/$1/conda-meta ]] || install_from_conda_forge "build-ends/$1" "${@:2}"
}

fetch_clang() {
    fetch device-libs rocm-device-libs=6.4.3
    fetch "clang$1" {clangxx,clangdev,lld}"=$1"
}

# Debian's googletest is built for its own compiler and processor, so each toolchain builds the source.
# with_googletest TREE [CMAKE OPTION]... configures hipar.
with_googletest() {
    local tree=$1
    shift
    cmake -S /usr/src/googletest -B "$tree/googletest" -G Ninja -DBUILD_GMOCK=OFF -DCMAKE_POSITION_INDEPENDENT_CODE=ON \
        "-DCMAKE_INSTALL_PREFIX=$tree/googletest" -DCMAKE_INSTALL_LIBDIR=lib --no-warn-unused-cli "$@" >/dev/null
    cmake --build "$tree/googletest" --target install >/dev/null
    configure "$tree" "${lean[@]}" -DHIPAR_GPU=OFF "-DGTest_DIR=$tree/googletest/lib/cmake/GTest" "$@"
}

# test_compiler NAME CC CXX [CMAKE OPTION]...: the language on the host, and examples on the check device too.
test_compiler() {
    local tree=$ends/with-$1 prefix=$ends/$1 examples=(example-{heat,dot,transpose,spmv})
    export CC=$prefix/bin/$2 CXX=$prefix/bin/$3 LDFLAGS="-Wl,-rpath-link,$prefix/lib -Wl,-rpath,$prefix/lib"
    with_googletest "$tree" "-DBoost_DIR=$(echo /usr/lib/*/cmake/Boost-*)" -DHIPAR_TEST_TARGETS=host "${@:4}"
    build "$tree" test-language "${examples[@]}"
    HIPAR_TEST_SMALL=1 scripts/run-built "$tree" host test-language "${examples[@]}"
    scripts/run-built "$tree" check:64 "${examples[@]}"
}

test_gcc() (
    fetch "gcc$1" {gcc,gxx}"_linux-64=$1"
    test_compiler "gcc$1" x86_64-conda-linux-gnu-{gcc,g++} -DHIPAR_LINT=OFF
)

# With its own libclang for the lint.
test_clang() (
    fetch_clang "$1"
    test_compiler "clang$1" clang clang++ "-DHIPAR_LIBCLANG_INCLUDE_DIR=$ends/clang$1/include"
    build "$ends/with-clang$1" test-lint
    scripts/run-built "$ends/with-clang$1" none test-lint
)

stage_gcc() {
    test_gcc 8
    test_gcc 15
}

stage_clang() {
    test_clang 22
}

# holds OBJECT ARCHITECTURE...
holds() {
    local architecture
    for architecture in "${@:2}"; do
        grep -qaE "\b$architecture\b" "$1" || {
            say "$1 has no code for $architecture"
            return 1
        }
    done
}

# plain_build NAME ARCHITECTURE... configures as a user with no card would, and checks one file's object.
plain_build() {
    local tree=$ends/plain-$1
    cmake -S . -B "$tree" -G Ninja "${tools_only[@]}" -DHIPAR_LINT=OFF -DHIPAR_KFD_NODES=/nonexistent
    build "$tree" hipar-cc hipar-check-hooks
    "$tree/bin/hipar-cc" --no-lint -Werror -c examples/collectives/kernels.c -o "$tree/kernels.o"
    holds "$tree/kernels.o" "${@:2}"
}

# The oldest CMake and CUDA, a recent clang for the AMD cards that hipcc lacks, and first of all a gcc that nvcc refuses.
stage_plain() (
    fetch cmake cmake=3.22
    fetch cuda12 cuda-nvcc-impl=12.0 cuda-nvrtc=12.0
    fetch gcc15 {gcc,gxx}_linux-64=15
    fetch hiprtc hip-runtime-amd=6.3
    fetch_clang 22
    mkdir -p "$ends/first/bin"
    ln -sf "$ends/gcc15/bin/x86_64-conda-linux-gnu-gcc" "$ends/first/bin/gcc"
    ln -sf "$ends/gcc15/bin/x86_64-conda-linux-gnu-g++" "$ends/first/bin/g++"
    CC=/usr/bin/cc CXX=/usr/bin/c++ PATH=$ends/first/bin:$ends/cmake/bin:$ends/cuda12/bin:$PATH:$ends/clang22/bin:$ends/device-libs/bin \
        plain_build old gfx{908,90a,942,950,1030,1100,1201} sm_{70,75,80,86,89,90} compute_90
    PATH=$PATH:$ends/hiprtc/bin plain_build new gfx{908,90a,942,1030,1100,1201} sm_{75,80,86,89,90,100,120} compute_120

    local source cc=("$ends/plain-old/bin/hipar-cc" --no-lint -Werror -O0 -o "$ends/kernels.o" -c)
    for source in tests/language/kernels/{everyday,numbers,ranges,segments}.c examples/spectral/kernels.c; do
        "${cc[@]}" "$source" --targets=amd,nvidia --amd-arch=gfx1201 --nvidia-arch=sm_70
        "${cc[@]}" "$source" --targets=nvidia --nvidia-arch=sm_70 --rtc
    done
    "${cc[@]}" src/algorithms/kernels/sort.c --targets=amd,nvidia --amd-arch=gfx1201 --nvidia-arch=sm_70
)

# The benchmarks' kernels beside their hand-written twins, and what the assembly must hold.
stage_amd_code() (
    fetch_clang 19
    fetch_clang 22
    bench/code-report build-test gfx90a
    export HIP_DEVICE_LIB_PATH=$ends/device-libs/lib/amdgcn/bitcode
    HIPAR_AMD_CLANG=$ends/clang19/bin/clang++ bench/code-report build-test gfx942
    export HIPAR_AMD_CLANG=$ends/clang22/bin/clang++
    bench/code-report build-test gfx1100
    for processor in gfx942 gfx950 gfx1100; do
        HIPAR_TEST_PROCESSOR=$processor GTEST_FILTER='amd_code.*' scripts/run-built build-test none test-tools
    done
    HIPAR_AMD_CLANG=$ends/clang19/bin/clang++ HIPAR_TEST_PROCESSOR=gfx942 GTEST_FILTER='amd_code.*acquire*' \
        scripts/run-built build-test none test-tools
)

# The examples' and tests' kernels through the run-time compilers, with processors that only a newer HIP knows. The tests
# of matrices would take as long as all the rest, and the examples have those forms.
stage_hiprtc() {
    local objects tree=$ends/with-hiprtc
    fetch hiprtc hip-runtime-amd=6.3
    configure "$tree" "${lean[@]}" -DHIPAR_LINT=OFF -DHIPAR_MPI=ON \
        '-DHIPAR_CC_FLAGS=--rtc;--targets=amd,nvidia;--amd-arch=gfx942,gfx1100;-O0'
    mapfile -t objects < <(ninja -C "$tree" -t targets all |
        sed -nE '/test-language.*matrices/d; s#^((examples|tests)/.*\.kernels/.*\.o): CUSTOM_COMMAND$#\1#p')
    ((${#objects[@]}))
    HIPAR_HIPRTC=$ends/hiprtc/lib/libhiprtc.so build "$tree" "${objects[@]}"
}

stage_mpich() (
    fetch mpich mpich=4
    export MPICH_CC=cc
    HIPAR_KERNELS_FROM=$first_tree configure "$ends/with-mpich" "${lean[@]}" -DHIPAR_{GPU,LINT}=OFF -DHIPAR_MPI=ON \
        "-DMPI_HOME=$ends/mpich"
    build "$ends/with-mpich" example-heat_mpi example-multigrid mpi-{session,references}
    ctest --test-dir "$ends/with-mpich" --output-on-failure --no-tests=error \
        -R '^example.*(_mpi\.|multigrid\.(ranks|check))|^mpi\.(session|references\.few)'
)

# hipar-cc runs under the emulator too, and starts the cross compiler.
stage_aarch64() (
    install_packages g++-aarch64-linux-gnu qemu-user
    local tree=$ends/with-aarch64
    export CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ QEMU_LD_PREFIX=/usr/aarch64-linux-gnu
    with_googletest "$tree" -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR=aarch64 -DHIPAR_{CHECK,LINT}=OFF \
        -DCMAKE_CROSSCOMPILING_EMULATOR=qemu-aarch64
    build "$tree" test-language example-{heat,dot,spmv}
    HIPAR_TEST_SMALL=1 scripts/run-built -w qemu-aarch64 "$tree" host test-language example-{heat,dot,spmv}
)
