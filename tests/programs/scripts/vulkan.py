"""Leaks a Vulkan sampler in each cycle, through ctypes."""
import ctypes
import struct

vulkan = ctypes.CDLL("libvulkan.so.1")


def info(kind, layout="", *members):
    return ctypes.create_string_buffer(struct.pack(f"IP{layout}", kind, 0, *members), 128)


def create(function, *arguments):
    handle = ctypes.c_void_p()
    assert function(*arguments, ctypes.byref(handle)) >= 0
    return handle


instance = create(vulkan.vkCreateInstance, info(1), None)
physical = create(vulkan.vkEnumeratePhysicalDevices, instance, ctypes.byref(ctypes.c_uint32(1)))
priority = ctypes.c_float(1)
queue = info(2, "IIIP", 0, 0, 1, ctypes.addressof(priority))
device = create(vulkan.vkCreateDevice, physical, info(3, "IIP", 0, 1, ctypes.addressof(queue)),
                None)
for cycle in range(8):
    sampler = create(vulkan.vkCreateSampler, device, info(31), None)
    print("cycle done")
