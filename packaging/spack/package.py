# A Spack recipe for hipar. UNTESTED: it has never been run. docs/building.md says how to use it from a checkout.
from spack.package import *


class Hipar(CMakePackage, CudaPackage, ROCmPackage):
    """Hierarchical GPU kernels in C, for AMD, NVIDIA and CPUs."""

    has_code = False  # no release archive is published; build from a checkout with `spack dev-build`
    license("Apache-2.0")
    version("0.3.0")

    variant("shared", default=True, description="Build a shared library")
    variant("openmp", default=True, description="Run host groups in parallel")
    variant("check", default=True, description="Build the check device")
    variant("lint", default=True, description="Build the kernel lint")

    depends_on("c", type="build")
    depends_on("cxx", type="build")
    depends_on("cmake@3.22:", type="build")
    depends_on("boost+context+pic", when="+check", type="build")
    depends_on("llvm+clang", when="+lint")
    depends_on("googletest", type="test")

    def cmake_args(self):
        args = [
            self.define_from_variant("BUILD_SHARED_LIBS", "shared"),
            self.define_from_variant("HIPAR_OPENMP", "openmp"),
            self.define_from_variant("HIPAR_CHECK", "check"),
            self.define_from_variant("HIPAR_LINT", "lint"),
            self.define_from_variant("HIPAR_AMD", "rocm"),
            self.define_from_variant("HIPAR_NVIDIA", "cuda"),
            self.define("HIPAR_MPI", False),
            self.define("HIPAR_BUILD_BENCH", False),
            self.define("HIPAR_BUILD_EXAMPLES", self.run_tests),
            self.define("HIPAR_BUILD_TESTS", self.run_tests),
        ]
        if self.spec.satisfies("+rocm"):
            targets = [t.split(":")[0] for t in self.spec.variants["amdgpu_target"].value]
            args.append(self.define("HIPAR_AMD_ARCHITECTURES", targets))
        if self.spec.satisfies("+cuda") and not self.spec.satisfies("cuda_arch=none"):
            targets = ["sm_" + a for a in self.spec.variants["cuda_arch"].value]
            args.append(self.define("HIPAR_NVIDIA_ARCHITECTURES", targets))
        return args
