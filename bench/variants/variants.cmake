set(fast --targets=nvidia --no-lint -O0)
hipar_add_kernels(hipar-bench variants/stencil.c OPTIONS ${fast})
