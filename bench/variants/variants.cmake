# Candidates for --variants. The CPU's code is only good enough to check them.
set(fast --targets=nvidia --no-lint -O0)
hipar_add_kernels(hipar-bench variants/tiles.c variants/stencil.c OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/sgemm.c DEFINES sgemm=sgemm_v1 DEPTH=8 RUNS=2 OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/sgemm.c DEFINES sgemm=sgemm_v2 DEPTH=8 RUNS=4 OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/sgemm.c DEFINES sgemm=sgemm_v3 DEPTH=16 RUNS=4 OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/histogram.c DEFINES histogram=histogram_v1 ITEMS=512 LOADS=4 COVER=16384 RESIDENT=3
                  OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/histogram.c DEFINES histogram=histogram_v2 ITEMS=1024 LOADS=2 COVER=65536 RESIDENT=2
                  OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/stencil.c DEFINES stencil_tiles=stencil_tiles_v11 RESIDENT=4 OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/stencil.c DEFINES stencil_tiles=stencil_tiles_v12 NX=64 NY=16 NZ=16 OPTIONS ${fast})
hipar_add_kernels(hipar-bench kernels/stencil.c DEFINES stencil_tiles=stencil_tiles_v13 NX=128 NY=8 NZ=16 OPTIONS ${fast})
