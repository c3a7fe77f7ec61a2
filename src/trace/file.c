/* The trace: a JSON array of events in the format that Perfetto and Chrome read. Each write ends with the closing
 * bracket and the next overwrites it, so the file is whole however the process ends. The buffer is not stdio's, which a
 * forked child would write a second time. */
#define _GNU_SOURCE
#include "parts.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum { BUFFER_BYTES = 64 * 1024, EVENT_BYTES = 1024 };

static const char ending[] = "\n]\n";

static int file = -1;
static pid_t owner;
static long process; /* as the viewer shows it */
static off_t written;
static char buffer[BUFFER_BYTES];
static size_t buffered;

static bool write_at(const char *bytes, size_t count, off_t offset)
{
    while (count) {
        const ssize_t done = pwrite(file, bytes, count, offset);
        if (done < 0 && errno == EINTR)
            continue;
        if (done <= 0)
            return false;
        bytes += done;
        count -= (size_t)done;
        offset += done;
    }
    return true;
}

/* If it fails, errno says why, and the file keeps what it held and is closed. */
static bool write_buffer(void)
{
    const size_t count = buffered, tail = strlen(ending);
    buffered = 0;
    memcpy(buffer + count, ending, sizeof ending);
    if (write_at(buffer, count + tail, written)) {
        written += (off_t)count;
        return true;
    }
    const int error = errno;
    if (written && ftruncate(file, written + (off_t)tail) == 0)
        (void)write_at(ending, tail, written);
    close(file);
    file = -1;
    errno = error;
    return false;
}

void hpi_trace_file_flush(void)
{
    if (!buffered)
        return;
    if (getpid() != owner)
        buffered = 0;
    else if (!write_buffer())
        fprintf(stderr, "hipar: the trace that HIPAR_TRACE asked for stops here: %s\n", strerror(errno));
}

/* Each text fits in EVENT_BYTES. Names are C identifiers, so JSON needs none escaped. */
__attribute__((format(printf, 1, 2))) static void append(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    if (file >= 0)
        buffered += (size_t)vsnprintf(buffer + buffered, BUFFER_BYTES - buffered, format, arguments);
    va_end(arguments);
}

static void begin_event(const char *phase, const char *name, int track)
{
    if (buffered > BUFFER_BYTES - EVENT_BYTES)
        hpi_trace_file_flush();
    append("%s\n{\"ph\":\"%s\",\"name\":\"%.256s\",\"pid\":%ld,\"tid\":%d", written || buffered ? "," : "[", phase,
           name, process, track);
}

void hpi_trace_file_add_track(int track, const hp_device *device)
{
    begin_event("M", "thread_name", track);
    append(",\"args\":{\"name\":\"%s queue\"}}", device->info.name);
}

/* Whole numbers alone, since the program's locale may write a decimal comma. */
void hpi_trace_file_add_slice(int track, const hpi_row *row, int64_t start, int64_t duration, double bytes)
{
    begin_event("X", row->name, track);
    append(",\"ts\":%" PRId64 ".%03d,\"dur\":%" PRId64 ".%03d", start / 1000, (int)(start % 1000), duration / 1000,
           (int)(duration % 1000));
    if (bytes > 0 && row->uses.mapping)
        append(",\"args\":{\"bytes\":%.0f,\"mapping\":\"%s\"}", bytes, row->uses.mapping);
    else if (bytes > 0)
        append(",\"args\":{\"bytes\":%.0f}", bytes);
    else if (row->uses.mapping)
        append(",\"args\":{\"mapping\":\"%s\"}", row->uses.mapping);
    append("}");
}

/* Puts a dot and `number` before the extension. False if the path becomes too long. */
static bool add_number(char path[PATH_MAX], long number)
{
    char whole[PATH_MAX];
    memcpy(whole, path, PATH_MAX);
    const char *slash = strrchr(whole, '/'), *name = slash ? slash + 1 : whole, *dot = strrchr(name, '.');
    const char *extension = dot && dot > name ? dot : name + strlen(name);
    errno = ENAMETOOLONG;
    return snprintf(path, PATH_MAX, "%.*s.%ld%s", (int)(extension - whole), whole, number, extension) < PATH_MAX;
}

/* Fails with EWOULDBLOCK if another process is writing it. */
static bool claim(const char *path)
{
    file = open(path, O_WRONLY | O_CREAT | O_CLOEXEC | O_NONBLOCK, 0666);
    if (file < 0)
        return false;
    /* Some parallel file systems have no locks, and fail in other ways. */
    if ((flock(file, LOCK_EX | LOCK_NB) == 0 || errno != EWOULDBLOCK) && ftruncate(file, 0) == 0)
        return true;
    const int error = errno;
    close(file);
    file = -1;
    errno = error;
    return false;
}

hp_status hpi_trace_file_open(const char *call, const hpi_trace_settings *settings)
{
    char path[PATH_MAX];
    memcpy(path, settings->path, PATH_MAX);
    owner = getpid();
    /* Perfetto takes process zero for the idle task. */
    process = settings->rank < 0 ? owner : settings->rank + 1;
    if ((settings->rank < 0 || add_number(path, settings->rank)) &&
        (claim(path) || (errno == EWOULDBLOCK && add_number(path, owner) && claim(path)))) {
        begin_event("M", "process_name", 0);
        if (settings->rank < 0)
            append(",\"args\":{\"name\":\"hipar\"}}");
        else
            append(",\"args\":{\"name\":\"rank %ld\"}}", settings->rank);
        if (write_buffer())
            return HP_OK;
    }
    return hpi_fail(HP_ERROR_INVALID, "%s: HIPAR_TRACE must name a file that can be written: %s: %s", call, path,
                    strerror(errno));
}
