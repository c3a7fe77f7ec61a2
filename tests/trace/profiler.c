/* A profiler for the tests, which prints each range. It serves as an NVTX injection library, and as roctx. */
#include <stdio.h>

#define EXPORT(declaration) \
    __attribute__((visibility("default"))) declaration; \
    declaration

EXPORT(int roctxRangePushA(const char *name))
{
    return printf("<%s>", name);
}

EXPORT(int roctxRangePop(void))
{
    return printf("</>");
}

#ifdef HAVE_NVTX
#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>

EXPORT(int InitializeInjectionNvtx2(NvtxGetExportTableFunc_t get_table))
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable slots;
    unsigned count;
    if (!callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE, &slots, &count))
        return 0;
    *slots[NVTX_CBID_CORE_RangePushA] = (NvtxFunctionPointer)roctxRangePushA;
    *slots[NVTX_CBID_CORE_RangePop] = (NvtxFunctionPointer)roctxRangePop;
    return 1;
}
#endif
