/* A stand-in for libvulkan.so.1. It hands every call to the loader at LOADER, calls each device a
   discrete GPU, and plays the fault that the variable FAULT names:

     lost     after a dispatch, waiting gives VK_ERROR_DEVICE_LOST, as after a reset of the GPU
     blank    a dispatch is dropped, so the picture is wrong
     compile  no pipeline can be made

   If FAULT_WIDTH is set, only a dispatch of that many workgroups across is at fault. */

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_HOST_MEMORY = -1, DEVICE_LOST = -4, DISCRETE_GPU = 2 };

typedef void (*Function)(void);
typedef Function (*Lookup)(void *, const char *);
typedef void (*Properties)(void *, uint32_t *);
typedef void (*Dispatch)(void *, uint32_t, uint32_t, uint32_t);
typedef int (*Wait)(void *, const void *, uint64_t);

static Lookup real_device_lookup;
static Properties real_properties;
static Dispatch real_dispatch;
static Wait real_wait;
static _Atomic int is_lost;

static int fault_is(const char *name) {
    const char *fault = getenv("FAULT");
    return fault && !strcmp(fault, name);
}

static void properties(void *device, uint32_t *fields) {
    real_properties(device, fields);
    fields[4] = DISCRETE_GPU; /* VkPhysicalDeviceProperties.deviceType */
}

static void dispatch(void *commands, uint32_t x, uint32_t y, uint32_t z) {
    const char *width = getenv("FAULT_WIDTH");
    int is_at_fault = !width || strtoul(width, NULL, 10) == x;
    if (is_at_fault && fault_is("lost")) is_lost = 1;
    if (!(is_at_fault && fault_is("blank"))) real_dispatch(commands, x, y, z);
}

static int wait_for(void *device, const void *semaphores, uint64_t timeout) {
    int result = real_wait(device, semaphores, timeout);
    return is_lost ? DEVICE_LOST : result;
}

static int no_pipeline(void) {
    return OUT_OF_HOST_MEMORY;
}

static Function device_lookup(void *device, const char *name) {
    Function real = real_device_lookup(device, name);
    if (real && strstr(name, "vkWaitSemaphores")) {
        real_wait = (Wait)real;
        return (Function)wait_for;
    }
    if (real && !strcmp(name, "vkCmdDispatch")) {
        real_dispatch = (Dispatch)real;
        return (Function)dispatch;
    }
    if (fault_is("compile") && !strcmp(name, "vkCreateComputePipelines")) return (Function)no_pipeline;
    return real;
}

Function vkGetInstanceProcAddr(void *instance, const char *name) {
    static Lookup real_lookup;
    if (!real_lookup) {
        void *symbol = dlsym(dlopen(LOADER, RTLD_NOW | RTLD_DEEPBIND), "vkGetInstanceProcAddr");
        memcpy(&real_lookup, &symbol, sizeof symbol);
    }
    Function real = real_lookup(instance, name);
    if (real && !strcmp(name, "vkGetDeviceProcAddr")) {
        real_device_lookup = (Lookup)real;
        return (Function)device_lookup;
    }
    if (real && !strcmp(name, "vkGetPhysicalDeviceProperties")) {
        real_properties = (Properties)real;
        return (Function)properties;
    }
    return real;
}
