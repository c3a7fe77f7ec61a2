# shellcheck shell=bash
# The stage of .ci/run that runs AMD's machine code, on the interpreter in tests/backends/hip.
# shellcheck disable=SC2154 # .ci/run sets `lean`, and .ci/ends.sh sets `ends`

# interpret TREE PROCESSOR [LIBRARY]: the library is preloaded before the interpreter. Of test-runtime this runs what
# tests the library's own kernels; the rest is about the host, or gives a GPU more work than an interpreter can do.
interpret() {
    local under="env LD_PRELOAD=${3:+$3:}$ends/interpreted/lib/libinterpreted-hip.so FAKE_HIP_PROCESSORS=$2"
    export HIPAR_TEST_SMALL=1
    say "interpreting $2"
    GTEST_FILTER='-processes.*:lifetimes.*:*grids_past*:*never_stale*' \
        scripts/run-built -w "$under" "$1" amd test-{language,runtime,generated} 'example-*'
    FAKE_HIP_PROCESSORS=$2 LD_PRELOAD=${3:-} scripts/run-built "$ends/interpreted" none test-interpreter
}

# gfx90a has the first stage's code, from hipcc and its hipRTC. The others have clang 22's, and hipRTC 6.3's for what is
# compiled at run time. That hipRTC needs its own comgr, in place of the one that the fake runtime links.
stage_interpreted() (
    local tree=$ends/interpreted examples processor
    fetch hiprtc hip-runtime-amd=6.3
    fetch_clang 22
    PATH=$PATH:$ends/clang22/bin:$ends/device-libs/bin
    configure "$tree" "${lean[@]}" -DHIPAR_{NVIDIA,CHECK}=OFF '-DHIPAR_AMD_ARCHITECTURES=gfx942;gfx1100' \
        '-DHIPAR_CC_FLAGS=-O0;--jobs=1'
    mapfile -t examples < <(ninja -C "$tree" -t targets all | sed -nE 's/^(example-\w+): phony$/\1/p')
    build "$tree" test-{language,runtime,generated,interpreter} "${examples[@]}"
    interpret build-test gfx90a
    for processor in gfx942 gfx1100; do
        HIPAR_HIPRTC=$ends/hiprtc/lib/libhiprtc.so interpret "$tree" "$processor" "$ends/hiprtc/lib/libamd_comgr.so"
    done
)
