"""The intercepted functions that are not calls for the ledger, and the C that runs after each.

Parameters are spelled as a letter from TYPES and a name; h is a pointer or X id used as a handle.
"""

SURFACE = "record_handle(KIND_SURFACE, display, result);"
CONTEXT = "record_context(display, result, share);"
SYNC = "record_handle(KIND_SYNC, display, result);"
STREAM = "record_handle(KIND_EXTENSION, display, result);"
WATCH = " if (result) display_watch(display, real);"
GLX_SURFACE = SURFACE + WATCH
GLX_CONTEXT = CONTEXT + WATCH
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
     " eglCreatePlatformPixmapSurfaceEXT eglCreateStreamProducerSurfaceKHR", "h",
     "p:display p:config h:native p:attributes", SURFACE),
    ("eglCreatePbufferSurface eglCreatePixmapSurfaceHI", "h", "p:display p:config p:attributes",
     SURFACE),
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
    ("eglCreateSync eglCreateSyncKHR eglCreateSync64KHR eglCreateFenceSyncNV", "h",
     "p:display i:type p:attributes", SYNC),
    ("eglCreateStreamSyncNV", "h", "p:display p:stream i:type p:attributes", SYNC),
    ("eglDestroySyncNV", "i", "h:sync", "if (result) record_destroy(KIND_SYNC, sync);"),
    ("eglCreateStreamKHR eglCreateStreamAttribKHR", "h", "p:display p:attributes", STREAM),
    ("eglCreateStreamFromFileDescriptorKHR", "h", "p:display i:fd", STREAM),
    ("eglDestroyStreamKHR", "i", "p:display h:stream",
     "if (result) record_destroy(KIND_EXTENSION, stream);"),
    ("eglDestroySync eglDestroySyncKHR", "i", "p:display h:sync",
     "if (result) record_destroy(KIND_SYNC, sync);"),
    ("eglSwapBuffers", "i", "p:display h:surface", FRAME),
    ("eglSwapBuffersWithDamageKHR eglSwapBuffersWithDamageEXT", "i",
     "p:display h:surface p:rectangles i:count", FRAME),
    ("eglSwapBuffersRegionNOK eglSwapBuffersRegion2NOK", "i",
     "p:display h:surface i:count p:rectangles", FRAME),
    ("eglPostSubBufferNV", "i", "p:display h:surface i:x i:y i:width i:height", FRAME),

    ("glXCreateContext", "h", "p:display p:visual h:share i:direct", GLX_CONTEXT),
    ("glXCreateNewContext glXCreateContextWithConfigSGIX", "h",
     "p:display p:config i:type h:share i:direct", GLX_CONTEXT),
    ("glXCreateContextAttribsARB", "h", "p:display p:config h:share i:direct p:attributes",
     GLX_CONTEXT),
    ("glXImportContextEXT", "h", "p:display h:id", "record_context(display, result, 0);" + WATCH),
    ("glXCreateAssociatedContextAMD", "h", "i:gpu h:share", "record_context(NULL, result, share);"),
    ("glXCreateAssociatedContextAttribsAMD", "h", "i:gpu h:share p:attributes",
     "record_context(NULL, result, share);"),
    ("glXDeleteAssociatedContextAMD", "i", "h:context",
     "if (result) record_destroy(KIND_CONTEXT, context);"),
    ("glXMakeAssociatedContextCurrentAMD", "i", "h:context",
     "if (result) record_current(API_GLX, real, context, 0, 0);"),
    ("glXDestroyContext glXFreeContextEXT", "v", "p:display h:context",
     "record_destroy(KIND_CONTEXT, context);"),
    ("glXMakeCurrent", "i", "p:display h:draw h:context",
     "if (result) record_current(API_GLX, real, context, draw, draw);"),
    ("glXMakeContextCurrent glXMakeCurrentReadSGI", "i", "p:display h:draw h:read h:context",
     "if (result) record_current(API_GLX, real, context, draw, read);"),
    ("glXCreateWindow glXCreatePixmap", "h", "p:display p:config h:native p:attributes",
     GLX_SURFACE),
    ("glXCreatePbuffer", "h", "p:display p:config p:attributes", GLX_SURFACE),
    ("glXCreateGLXPixmap glXCreateGLXPixmapWithConfigSGIX", "h", "p:display p:visual h:pixmap",
     GLX_SURFACE),
    ("glXCreateGLXPixmapMESA", "h", "p:display p:visual h:pixmap h:colormap", GLX_SURFACE),
    ("glXCreateGLXPbufferSGIX", "h", "p:display p:config i:width i:height p:attributes",
     GLX_SURFACE),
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
