/* Baselines that call HIP directly: launches of the twins, and copies. */
#include "baseline.h"
#include "chains.h"

#include <stdbool.h>

#if defined(__HIP_PLATFORM_AMD__)
#include <hip/hip_runtime_api.h>
#elif defined(__HIP_PLATFORM_NVIDIA__)
#include <hipar/target/hip_on_cuda.h>
#else
#include "cuda_names.h"
#endif

/* HIP's header for NVIDIA shows its graphs only to nvcc. */
#ifdef __HIP_PLATFORM_AMD__
#define GRAPH_TYPE(name) hip##name
#define GRAPHS(name, ...) hip##name(__VA_ARGS__)
#else
#define GRAPH_TYPE(name) cuda##name
#define GRAPHS(name, ...) (cuda##name(__VA_ARGS__) == cudaSuccess ? hipSuccess : hipErrorUnknown)
#endif

enum {
    STAGE,
    TRIAD,
    TRANSPOSE,
    STENCIL,
    MATMUL,
    TREE,
    TINY,
    RANK5,
    FACE,
    HEAVY,
    WRAP,
    WALLS,
    SCATTER,
    SOFTMAX,
    FACTOR,
    SWEEP,
    SCREENED,
    TWIN_COUNT
};

static hipFunction_t twins[TWIN_COUNT], chain_twins[LOOP_DISCARD];

static const char *message(hipError_t error)
{
    return error == hipSuccess ? NULL : hipGetErrorString(error);
}

BASELINE_EXPORT baseline_opener baseline_open;
const char *baseline_open(int device, const char *path, const char *quick_path)
{
    static const char *const names[SCREENED] = {"stage",   "triad",   "transpose", "stencil", "matmul", "tree",
                                                "tiny",    "rank5",   "face",      "heavy",   "wrap",   "walls",
                                                "scatter", "softmax", "factor",    "sweep"};
    hipModule_t module = NULL;
    hipError_t error = hipSetDevice(device);
    if (error == hipSuccess)
        error = hipModuleLoad(&module, path);
    for (int i = 0; i < SCREENED && error == hipSuccess; i++)
        error = hipModuleGetFunction(&twins[i], module, names[i]);
#define NAME_TWIN(name, ...) "chain_" #name,
    static const char *const loops[LOOP_DISCARD] = {BOX_LOOPS(NAME_TWIN) PLANE_LOOPS(NAME_TWIN) "chain_dot"};
    for (int i = 0; i < LOOP_DISCARD && error == hipSuccess; i++)
        error = hipModuleGetFunction(&chain_twins[i], module, loops[i]);
    if (error == hipSuccess)
        error = hipModuleLoad(&module, quick_path);
    if (error == hipSuccess)
        error = hipModuleGetFunction(&twins[SCREENED], module, "screened");
    return message(error);
}

static const char *launch(const baseline_call *call, int twin, int64_t groups_x, int64_t groups_y, unsigned items_x,
                          unsigned items_y, void **arguments)
{
    return message(hipModuleLaunchKernel(twins[twin], (unsigned)groups_x, (unsigned)groups_y, 1, items_x, items_y, 1, 0,
                                         call->stream, arguments, NULL));
}

/* Any body of the corpus. Its kernel takes the extents, and then as many of the words as it has arguments. */
BASELINE(corpus)
{
    static hipModule_t module;
    corpus_call *const body = call->state;
    hipFunction_t function = body->function;
    hipError_t error = module ? hipSuccess : hipModuleLoad(&module, body->file);
    if (error == hipSuccess && !function)
        error = hipModuleGetFunction(&function, module, body->kernel);
    if (error != hipSuccess)
        return message(error);
    body->function = function;
    void *arguments[CORPUS_AXES + CORPUS_ARGUMENTS];
    for (int i = 0; i < CORPUS_AXES; i++)
        arguments[i] = &body->n[i];
    for (int i = 0; i < CORPUS_ARGUMENTS; i++)
        arguments[CORPUS_AXES + i] = &body->words[i];
    return message(hipModuleLaunchKernel(function, body->groups[0], body->groups[1], body->groups[2], body->items[0],
                                         body->items[1], 1, 0, call->stream, arguments, NULL));
}

static hipError_t launch_step(const baseline_call *call, chain *all, const chain_step *step, int round)
{
    const bool folds = step->loop == LOOP_DOT;
    const int layers = folds ? (all->nz + 13) / 16 : step->loop < LOOP_x_fluxes ? all->nz - 2 : 1;
    int rim = chain_rim(step->loop);
    double c = folds ? all->nz - 2 : chain_number(step, round), **arrays = all->arrays;
    void *arguments[] = {&arrays[chain_array(step->out, round)],
                         &arrays[chain_array(step->a, round)],
                         &arrays[chain_array(step->b, round)],
                         &arrays[chain_array(step->d, round)],
                         &c,
                         &all->nx,
                         &all->ny,
                         &rim};
    const hipError_t error = folds ? hipMemsetAsync(arrays[step->out], 0, sizeof(double), call->stream) : hipSuccess;
    return error != hipSuccess ? error
                               : hipModuleLaunchKernel(chain_twins[step->loop], (unsigned)(all->nx + 62 - rim) / 64,
                                                       (unsigned)(all->ny + 2 - rim) / 4, (unsigned)layers, 64, 4, 1, 0,
                                                       call->stream, arguments, NULL);
}

BASELINE(chain)
{
    chain *all = call->state;
    hipError_t error = hipSuccess;
    for (int round = 0; round < all->rounds; round++)
        for (int i = 0; i < all->count && error == hipSuccess; i++)
            error = all->steps[i].loop == LOOP_DISCARD ? hipSuccess : launch_step(call, all, &all->steps[i], round);
    return message(error);
}

BASELINE(stage)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1]};
    return launch(call, STAGE, call->n / 256, 1, 256, 1, arguments);
}

BASELINE(triad)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &call->arrays[2]};
    return launch(call, TRIAD, call->n / 256, 1, 256, 1, arguments);
}

BASELINE(screened)
{
    int count = (int)call->entries;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &count};
    return launch(call, SCREENED, call->n / 256, 1, 256, 1, arguments);
}

BASELINE(transpose)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &n};
    return launch(call, TRANSPOSE, n / 32, n / 32, 32, 8, arguments);
}

BASELINE(stencil)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &n};
    return launch(call, STENCIL, n / 32, n / 8, 32, 8, arguments);
}

BASELINE(matmul)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &call->arrays[2], &n};
    return launch(call, MATMUL, n / 32, n / 32, 32, 32, arguments);
}

/* Arrays 2 and 3 hold the sums of alternate launches. */
BASELINE(tree)
{
    const char *problem = NULL;
    int from = 1;
    for (int64_t n = call->n; n > 1 && !problem;) {
        const int64_t groups = (n + TREE_GROUP - 1) / TREE_GROUP;
        const int to = groups == 1 ? 0 : from == 2 ? 3 : 2;
        void *arguments[] = {&call->arrays[to], &call->arrays[from], &n};
        problem = launch(call, TREE, groups, 1, TREE_GROUP, 1, arguments);
        from = to;
        n = groups;
    }
    return problem;
}

BASELINE(rank5)
{
    unsigned n = (unsigned)call->n, fields = FIELDS, cells = (unsigned)call->entries;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &n, &fields, &cells};
    return launch(call, RANK5, (cells + 255) / 256, 1, 256, 1, arguments);
}

static const char *add_to_face(baseline_call *call, int n, int rows, int first, int along, int across)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &n, &first, &along, &across};
    return launch(call, FACE, (n + 255) / 256, rows, 256, 1, arguments);
}

BASELINE(faces)
{
    const int n = (int)call->n, steps[] = {1, n, n * n};
    const char *problem = NULL;
    for (int face = 0; face < 6 && !problem; face++) {
        const int axis = face / 2;
        problem = add_to_face(call, n, n, face % 2 * (n - 1) * steps[axis], steps[axis == 0], steps[axis == 2 ? 1 : 2]);
    }
    return problem;
}

/* The rows are packed, so by hand the range is one run. */
BASELINE(thin)
{
    return add_to_face(call, (int)call->entries, 1, 0, 1, 0);
}

BASELINE(heavy)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &n};
    return message(hipModuleLaunchKernel(twins[HEAVY], (unsigned)(n + 255) / 256, (unsigned)n - 2, (unsigned)n - 2, 256,
                                         1, 1, 0, call->stream, arguments, NULL));
}

BASELINE(launches)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &call->arrays[2]};
    const char *problem = NULL;
    for (int64_t i = 0; i < call->n && !problem; i++)
        problem = launch(call, TINY, 1, 1, TINY_ITEMS, 1, arguments);
    return problem;
}

static void release_graph(void *graph)
{
    (void)GRAPHS(GraphExecDestroy, graph);
}

static const char *capture(baseline_call *call)
{
    GRAPH_TYPE(Graph_t) graph;
    const char *problem = message(GRAPHS(StreamBeginCapture, call->stream, GRAPH_TYPE(StreamCaptureModeRelaxed)));
    if (problem || (problem = baseline_launches(call)) ||
        (problem = message(GRAPHS(StreamEndCapture, call->stream, &graph))))
        return problem;
    problem = message(GRAPHS(GraphInstantiateWithFlags, (GRAPH_TYPE(GraphExec_t) *)&call->state, graph, 0));
    call->release = problem ? NULL : release_graph;
    (void)GRAPHS(GraphDestroy, graph);
    return problem;
}

BASELINE(graph)
{
    const char *problem = call->state ? NULL : capture(call);
    return problem ? problem : message(GRAPHS(GraphLaunch, call->state, call->stream));
}

BASELINE(ghosts)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &n};
    return launch(call, WRAP, (2 * (call->n + 2) * (call->n + 2) + 255) / 256, 3, 256, 1, arguments);
}

BASELINE(walls)
{
    int n = (int)call->n;
    void *arguments[] = {&call->arrays[0], &n};
    return launch(call, WALLS, (WALL_PITCH(call->n) * 4 * WALL_DEPTH + 255) / 256, WALL_FIELDS, 256, 1, arguments);
}

BASELINE(deposit)
{
    int side = (int)call->entries;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &side};
    return launch(call, SCATTER, call->n / 256, 1, 256, 1, arguments);
}

BASELINE(softmax)
{
    int width = (int)call->columns;
    void *arguments[] = {&call->arrays[0], &call->arrays[1], &width};
    return launch(call, SOFTMAX, call->n / 4, 1, 128, 1, arguments);
}

BASELINE(factor)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1]};
    return launch(call, FACTOR, call->n / 8, 1, 128, 1, arguments);
}

BASELINE(sweep)
{
    void *arguments[] = {&call->arrays[0], &call->arrays[1]};
    return launch(call, SWEEP, call->n / 8, 1, 128, 1, arguments);
}

BASELINE(copy)
{
    return message(
        hipMemcpyAsync(call->arrays[0], call->arrays[1], call->output_bytes, hipMemcpyDeviceToDevice, call->stream));
}

BASELINE(upload)
{
    return message(
        hipMemcpyAsync(call->arrays[0], call->arrays[1], call->output_bytes, hipMemcpyHostToDevice, call->stream));
}
