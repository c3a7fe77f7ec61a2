/* The devices, and each thread's current one. */
#include "state.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fake_device fake_devices[MAX_DEVICES];
int fake_device_count, fake_version;
bool fake_xnack;
_Thread_local int fake_current;

void fake_devices_open(void)
{
    const char *list = getenv("FAKE_HIP_PROCESSORS"), *version = getenv("FAKE_HIP_VERSION");
    fake_version = version ? atoi(version) : 60300000;
    fake_xnack = getenv("FAKE_HIP_XNACK");
    if (!list)
        list = TESTED_PROCESSOR "," TESTED_PROCESSOR;
    while (*list && fake_device_count < MAX_DEVICES) {
        const int length = (int)strcspn(list, ",");
        fake_device *device = &fake_devices[fake_device_count++];
        snprintf(device->processor, sizeof device->processor, "%.*s", length, list);
        list += length + (list[length] == ',');
    }
}

void fake_fault(int device, const char *what)
{
    if (fake_version < HIP_7)
        fake_abort("memory access fault on device %d: %s", device, what);
    fake_devices[device].lost = true;
}

#define REQUIRE_DEVICE(device) REQUIRE((device) >= 0 && (device) < fake_device_count, hipErrorInvalidDevice)

static int wave_width(int device)
{
    return strncmp(fake_devices[device].processor, "gfx1", 4) == 0 ? 32 : 64;
}

hipError_t hipRuntimeGetVersion(int *version)
{
    ENTER();
    *version = fake_version;
    return hipSuccess;
}

hipError_t hipGetDeviceCount(int *count)
{
    ENTER();
    *count = fake_device_count;
    REQUIRE(fake_device_count, hipErrorNoDevice);
    return hipSuccess;
}

hipError_t hipGetDevice(int *device)
{
    ENTER();
    *device = fake_current;
    return hipSuccess;
}

int fake_hip_current_device(void)
{
    return fake_current;
}

hipError_t hipSetDevice(int device)
{
    ENTER();
    REQUIRE_DEVICE(device);
    fake_current = device;
    return hipSuccess;
}

hipError_t hipDeviceGet(hipDevice_t *device, int ordinal)
{
    ENTER();
    REQUIRE_DEVICE(ordinal);
    *device = ordinal;
    return hipSuccess;
}

hipError_t hipDeviceGetName(char *name, int length, hipDevice_t device)
{
    ENTER();
    REQUIRE_DEVICE(device);
    snprintf(name, (size_t)length, "fake GPU %d", device);
    return hipSuccess;
}

hipError_t hipDeviceTotalMem(size_t *bytes, hipDevice_t device)
{
    ENTER();
    REQUIRE_DEVICE(device);
    *bytes = DEVICE_BYTES;
    return hipSuccess;
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    ENTER();
    REQUIRE_DEVICE(device);
    *properties = (hipDeviceProp_t){.sharedMemPerBlock = FAKE_HIP_LOCAL_BYTES,
                                    .maxSharedMemoryPerMultiProcessor = FAKE_HIP_LOCAL_BYTES,
                                    .warpSize = wave_width(device)};
    snprintf(properties->gcnArchName, sizeof properties->gcnArchName, "%s%s", fake_devices[device].processor,
             wave_width(device) == 64 ? ":sramecc+:xnack-" : "");
    return hipSuccess;
}

static int attribute_of(int device, hipDeviceAttribute_t attribute)
{
    switch (attribute) {
    case hipDeviceAttributeMultiprocessorCount:
        return FAKE_HIP_UNITS;
    case hipDeviceAttributeMaxThreadsPerBlock:
        return MAX_GROUP;
    case hipDeviceAttributeMaxThreadsPerMultiProcessor:
        return FAKE_HIP_UNIT_ITEMS;
    case hipDeviceAttributeWarpSize:
        return wave_width(device);
    case hipDeviceAttributePageableMemoryAccess:
        return fake_xnack;
    case hipDeviceAttributeHostNativeAtomicSupported:
        return !getenv("FAKE_HIP_NO_ATOMICS");
    default:
        fake_abort("device attribute %d is not modelled", (int)attribute);
    }
}

hipError_t hipDeviceGetAttribute(int *value, hipDeviceAttribute_t attribute, int device)
{
    ENTER();
    REQUIRE_DEVICE(device);
    REQUIRE(fake_version >= HIP_6 || attribute != hipDeviceAttributeHostNativeAtomicSupported, hipErrorInvalidValue);
    *value = attribute_of(device, attribute);
    return hipSuccess;
}

hipError_t hipDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    ENTER();
    *least = 1;
    *greatest = -1;
    return hipSuccess;
}
