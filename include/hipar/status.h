/* Statuses, messages and the library's version. */
#ifndef HIPAR_STATUS_H
#define HIPAR_STATUS_H

#include <stddef.h>
#include <stdint.h>

#define HP_VERSION_MAJOR 0
#define HP_VERSION_MINOR 3
#define HP_VERSION_PATCH 0

#ifdef __cplusplus
#define HPI_LINKAGE extern "C"
#define HPI_CAST(type, value) static_cast<type>(value)
#define HPI_NULL nullptr
#else
#define HPI_LINKAGE extern
#define HPI_CAST(type, value) ((type)(value))
#define HPI_NULL NULL
#endif

#define HP_API HPI_LINKAGE __attribute__((visibility("default")))

/** Later versions may add statuses. */
typedef enum hp_status {
    HP_OK = 0,
    HP_ERROR_INVALID = 1,       /* an argument is wrong on every device */
    HP_ERROR_LIMIT = 2,         /* more than the device, the kernel or the library can take */
    HP_ERROR_OUT_OF_MEMORY = 3, /* on the device or the host */
    HP_ERROR_NO_DEVICE = 4,     /* the device is unknown or absent, or its backend did not load */
    HP_ERROR_IMAGE = 5,         /* the kernel holds no code for the device, or code that does not match it */
    HP_ERROR_UNSUPPORTED = 6,   /* this version or this device cannot honour the request */
    HP_ERROR_KERNEL = 7,        /* a failed assertion, or a report from the check device; the queue stays usable */
    HP_ERROR_DEVICE = 8,        /* the driver failed; the device may be lost, but handles can still be destroyed */
    HP_ERROR_COMPILE = 9        /* source given at run time does not compile; hp_module_log() says why */
} hp_status;

/** The message of the calling thread's latest failure, or "" before the first. The thread's next failure
 *  replaces it. */
HP_API const char *hp_last_error(void);

/** For a library or a binding that is built on hipar: sets the calling thread's message, and gives `status`. */
HP_API hp_status hp_set_error(hp_status status, const char *text);

/** The enumerator's name, as in "HP_ERROR_LIMIT". Never NULL. */
HP_API const char *hp_status_name(hp_status status);

/** The version of the library that is running, as in "0.3.0". */
HP_API const char *hp_version(void);

#endif
