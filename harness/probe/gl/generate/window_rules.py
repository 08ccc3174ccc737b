"""The intercepted functions that are not calls for the ledger, and the C that runs after each.

Parameters are spelled as a letter from TYPES and a name; h is a pointer or X id used as a handle.
"""

SURFACE = "record_handle(KIND_SURFACE, display, result);"
CONTEXT = "record_context(display, result, share);"
FIND = "result = hook_wrap(name, result);"
FRAME = "record_frame();"
DEBUG_CALLBACKS = "glDebugMessageCallback glDebugMessageCallbackARB glDebugMessageCallbackKHR"

BEFORE = {DEBUG_CALLBACKS: "callback = callback_wrap(callback);"}

# Names, result, parameters, statement.
FUNCTIONS = [
    ("glGetError", "i", "", "result = (int)record_get_error(result);"),
    (DEBUG_CALLBACKS, "v", "p:callback p:data", ""),
    # These only pass the gate, for a cycle that does nothing else that the probe sees.
    ("glFinish glFlush", "v", "", ""),

    ("eglGetProcAddress glXGetProcAddress glXGetProcAddressARB OSMesaGetProcAddress", "p",
     "s:name", FIND),

    ("eglCreateContext", "h", "p:display p:config h:share p:attributes", CONTEXT),
    ("eglDestroyContext", "i", "p:display h:context",
     "if (result) record_destroy(KIND_CONTEXT, context);"),
    ("eglMakeCurrent", "i", "p:display h:draw h:read h:context",
     "if (result) record_current(API_EGL, real, context, draw, read);"),
    ("eglReleaseThread", "i", "", "record_current(API_EGL, real, 0, 0, 0);"),
    ("eglTerminate", "i", "p:display", "if (result) record_terminate(display);"),
    ("eglCreateWindowSurface eglCreatePixmapSurface eglCreatePlatformWindowSurface"
     " eglCreatePlatformWindowSurfaceEXT eglCreatePlatformPixmapSurface"
     " eglCreatePlatformPixmapSurfaceEXT", "h", "p:display p:config h:native p:attributes",
     SURFACE),
    ("eglCreatePbufferSurface", "h", "p:display p:config p:attributes", SURFACE),
    ("eglCreatePbufferFromClientBuffer", "h", "p:display i:type p:buffer p:config p:attributes",
     SURFACE),
    ("eglDestroySurface", "i", "p:display h:surface",
     "if (result) record_destroy(KIND_SURFACE, surface);"),
    ("eglBindTexImage", "i", "p:display h:surface i:buffer",
     "if (result) record_surface_texture(surface, true);"),
    ("eglReleaseTexImage", "i", "p:display h:surface i:buffer",
     "if (result) record_surface_texture(surface, false);"),
    ("eglCreateImage eglCreateImageKHR", "h", "p:display h:context i:target h:buffer p:attributes",
     "record_image(display, result, context, target, buffer);"),
    ("eglCreateDRMImageMESA", "h", "p:display p:attributes",
     "record_image(display, result, 0, 0, 0);"),
    ("eglDestroyImage eglDestroyImageKHR", "i", "p:display h:image",
     "if (result) record_destroy(KIND_IMAGE, image);"),
    ("eglCreateSync eglCreateSyncKHR eglCreateSync64KHR", "h", "p:display i:type p:attributes",
     "record_handle(KIND_SYNC, display, result);"),
    ("eglDestroySync eglDestroySyncKHR", "i", "p:display h:sync",
     "if (result) record_destroy(KIND_SYNC, sync);"),
    ("eglSwapBuffers", "i", "p:display h:surface", FRAME),
    ("eglSwapBuffersWithDamageKHR eglSwapBuffersWithDamageEXT", "i",
     "p:display h:surface p:rectangles i:count", FRAME),
    ("eglSwapBuffersRegionNOK eglSwapBuffersRegion2NOK", "i",
     "p:display h:surface i:count p:rectangles", FRAME),
    ("eglPostSubBufferNV", "i", "p:display h:surface i:x i:y i:width i:height", FRAME),

    ("glXCreateContext", "h", "p:display p:visual h:share i:direct", CONTEXT),
    ("glXCreateNewContext glXCreateContextWithConfigSGIX", "h",
     "p:display p:config i:type h:share i:direct", CONTEXT),
    ("glXCreateContextAttribsARB", "h", "p:display p:config h:share i:direct p:attributes",
     CONTEXT),
    ("glXDestroyContext", "v", "p:display h:context", "record_destroy(KIND_CONTEXT, context);"),
    ("glXMakeCurrent", "i", "p:display h:draw h:context",
     "if (result) record_current(API_GLX, real, context, draw, draw);"),
    ("glXMakeContextCurrent glXMakeCurrentReadSGI", "i", "p:display h:draw h:read h:context",
     "if (result) record_current(API_GLX, real, context, draw, read);"),
    ("glXCreateWindow glXCreatePixmap", "h", "p:display p:config h:native p:attributes",
     SURFACE),
    ("glXCreatePbuffer", "h", "p:display p:config p:attributes", SURFACE),
    ("glXCreateGLXPixmap glXCreateGLXPixmapWithConfigSGIX", "h", "p:display p:visual h:pixmap",
     SURFACE),
    ("glXCreateGLXPbufferSGIX", "h", "p:display p:config i:width i:height p:attributes",
     SURFACE),
    ("glXDestroyWindow glXDestroyPixmap glXDestroyPbuffer glXDestroyGLXPixmap"
     " glXDestroyGLXPbufferSGIX", "v", "p:display h:surface",
     "record_destroy(KIND_SURFACE, surface);"),
    ("glXSwapBuffers", "v", "p:display h:surface", FRAME),
    ("glXSwapBuffersMscOML", "l", "p:display h:surface l:target l:divisor l:remainder", FRAME),
    ("glXCopySubBufferMESA", "v", "p:display h:surface i:x i:y i:width i:height", FRAME),

    ("OSMesaCreateContext", "h", "i:format h:share", "record_context(NULL, result, share);"),
    ("OSMesaCreateContextExt", "h", "i:format i:depth i:stencil i:accumulation h:share",
     "record_context(NULL, result, share);"),
    ("OSMesaCreateContextAttribs", "h", "p:attributes h:share",
     "record_context(NULL, result, share);"),
    ("OSMesaDestroyContext", "v", "h:context", "record_osmesa_destroy(context);"),
    ("OSMesaMakeCurrent", "b", "h:context p:buffer i:type i:width i:height",
     "if (result) record_current(API_OSMESA, real, context, 0, 0);"),
]

TYPES = {
    "p": "void *", "h": "uintptr_t", "i": "int", "l": "int64_t", "s": "const char *", "v": "void",
    "b": "unsigned char",
}
