# shellcheck shell=bash
# The stage of .ci/run that runs AMD's machine code, on the interpreter in tests/backends/hip.
# shellcheck disable=SC2154 # .ci/run sets `lean` and `jobs`, and .ci/ends.sh sets `ends`

# interpret TREE PROCESSOR [LIBRARY]: the library is preloaded before the interpreter. The tests that are left out watch
# the host's heap and processes, or give a GPU minutes of work. A generated kernel takes seconds to compile, so each
# processor gets a few, from a seed of its own.
interpret() {
    local under="env LD_PRELOAD=${3:+$3:}$ends/interpreted/lib/libinterpreted-hip.so"
    say "interpreting $2"
    # A compiler that it starts has an LLVM of its own, which the preloaded one would clash with.
    HIPAR_HIPCC="env -u LD_PRELOAD $(find_hipcc)"
    export HIPAR_HIPCC
    export FAKE_HIP_PROCESSORS=$2 HIPAR_TEST_SEED=${2//[a-z]/} HIPAR_TEST_SMALL=1 HIPAR_TEST_KERNELS=5
    GTEST_FILTER='-processes.*:lifetimes.*:*grids_past*:*never_stale*' \
        scripts/run-built -j "$jobs" -w "$under" "$1" amd test-{language,schedules,runtime,batch,existing,generated,native-amd} 'example-*'
}

# gfx90a has the first stage's code, and what is compiled at run time, from hipcc. The others have clang 22's, and hipRTC 6.3's for what is
# compiled at run time. That hipRTC needs its own comgr, in place of the one that the fake runtime links.
stage_interpreted() (
    local tree=$ends/interpreted comgr=$ends/hiprtc/lib/libamd_comgr.so examples processor
    fetch hiprtc hip-runtime-amd=6.3
    fetch_clang 22
    PATH=$PATH:$ends/clang22/bin:$ends/device-libs/bin
    configure "$tree" "${lean[@]}" -DHIPAR_{NVIDIA,CHECK}=OFF '-DHIPAR_AMD_ARCHITECTURES=gfx942;gfx1100' -DHIPAR_CC_FLAGS=-O0
    mapfile -t examples < <(ninja -C "$tree" -t targets all | sed -nE 's/^(example-\w+): phony$/\1/p')
    build "$tree" test-{language,schedules,runtime,generated,interpreter} "${examples[@]}"
    interpret build-test gfx90a
    export HIPAR_HIPRTC=$ends/hiprtc/lib/libhiprtc.so
    for processor in gfx942 gfx1100; do
        interpret "$tree" "$processor" "$comgr"
        scripts/run-built -w "env LD_PRELOAD=$comgr" "$tree" none test-interpreter
    done
)
