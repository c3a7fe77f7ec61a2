/* Leaves an assertion as it is written, so that in a kernel it can become hp_assert. */
#undef assert
#ifdef NDEBUG
#define assert(condition) ((void)0)
#endif
