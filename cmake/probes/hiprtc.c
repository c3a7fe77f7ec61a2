/* probe-hiprtc LIBRARY OPTION succeeds if that hipRTC compiles a kernel with that option. */
#include <dlfcn.h>
#include <stddef.h>

int main(int argc, char **argv)
{
    void *library = argc == 3 ? dlopen(argv[1], RTLD_LAZY) : NULL, *program = NULL;
    if (!library)
        return 1;
    int (*create)(void **, const char *, const char *, int, void *, void *);
    int (*compile)(void *, int, char **);
    *(void **)&create = dlsym(library, "hiprtcCreateProgram");
    *(void **)&compile = dlsym(library, "hiprtcCompileProgram");
    return !create || !compile ||
           create(&program, "__global__ void probe(double *x) { *x = exp(*x); }", "probe", 0, NULL, NULL) != 0 ||
           compile(program, 1, argv + 2) != 0;
}
