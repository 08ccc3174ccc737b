"""Which GL commands the ledger hears of, and as which call (ledger/gl/call.h).

A pattern is matched against a command's name without "gl" and without its vendor suffix, so one
rule covers every alias. The first rule that matches is taken.
"""
from dataclasses import dataclass, field

# Registry parameter -> field of struct gl_call, wherever a rule does not say otherwise.
FIELDS = {
    "target": "target", "level": "level", "levels": "levels", "width": "width", "height": "height",
    "depth": "depth", "samples": "samples", "colorSamples": "samples", "format": "format",
    "internalformat": "internal_format", "internalFormat": "internal_format", "type": "type",
    "pixels": "data", "imageSize": "size", "texunit": "unit", "xoffset": "x", "yoffset": "y",
    "n": "count", "count": "count", "first": "index", "index": "index", "unit": "index",
    "bindingindex": "index", "attachment": "index", "stages": "index", "pname": "index",
}


@dataclass
class Rule:
    pattern: str
    op: str
    kind: str = "TEXTURE"
    flags: str = ""
    name: str = ""  # A pattern for the parameter that gives the object or objects.
    subject: str = ""  # Likewise for the object that direct state access changes.
    fields: dict[str, str] = field(default_factory=dict)
    only_if: str = ""
    space: int = 0  # As in struct entry_point.


KINDS = {
    "Textures": "TEXTURE", "Buffers": "BUFFER", "Renderbuffers": "RENDERBUFFER",
    "Framebuffers": "FRAMEBUFFER", "VertexArrays": "VERTEX_ARRAY", "Samplers": "SAMPLER",
    "Queries": "QUERY", "ProgramPipelines": "PROGRAM_PIPELINE",
    "TransformFeedbacks": "FEEDBACK",
}
NAMES = "textures|buffers|renderbuffers|framebuffers|arrays|samplers|ids|pipelines"
RESULT = {"name": "(uintptr_t)result", "count": "1"}
TEX = "(Tex|Texture|MultiTex)"

LIFETIMES = [
    *(Rule(f"Gen{plural}", "CREATE", kind, "INFALLIBLE", NAMES) for plural, kind in KINDS.items()),
    *(Rule(f"Create{plural}", "CREATE", kind, "", NAMES) for plural, kind in KINDS.items()),
    # Deleting an active transform feedback is the one such delete that can fail.
    *(Rule(f"Delete{plural}", "DELETE", kind, "" if kind == "FEEDBACK" else "INFALLIBLE", NAMES)
      for plural, kind in KINDS.items()),
    Rule("CreateShader", "CREATE", "SHADER", "INFALLIBLE", fields=RESULT),
    Rule("CreateShaderObject", "CREATE", "SHADER", "INFALLIBLE",
         fields={**RESULT, "type": "shaderType"}),
    Rule("CreateProgram(Object)?|CreateShaderProgramv?", "CREATE", "PROGRAM", "INFALLIBLE",
         fields=RESULT),
    Rule("FenceSync|CreateSyncFromCLevent|ImportSync", "CREATE", "SYNC", "INFALLIBLE",
         fields=RESULT),
    Rule("DeleteShader", "DELETE", "SHADER", "INFALLIBLE", "shader"),
    Rule("DeleteProgram", "DELETE", "PROGRAM", "INFALLIBLE", "program"),
    Rule("DeleteObject", "DELETE", "PROGRAM", "INFALLIBLE EITHER", "obj"),
    Rule("DeleteSync", "DELETE", "SYNC", "INFALLIBLE", "sync"),
]

LABELS = [
    Rule("ObjectLabel", "LABEL", name="name",
         fields={"target": "identifier", "data": "label", "size": "length"}),
    Rule("ObjectPtrLabel", "LABEL", name="ptr",
         fields={"target": "GL_SYNC_FENCE", "data": "label", "size": "length"}),
    Rule("LabelObject", "LABEL", name="object",
         fields={"target": "type", "data": "label", "size": "length ? length : -1"}),
    Rule("PushDebugGroup", "PUSH_DEBUG_GROUP", fields={"data": "message", "size": "length"}),
    Rule("PushGroupMarker", "PUSH_DEBUG_GROUP",
         fields={"data": "marker", "size": "length ? length : -1"}),
    Rule("PopDebugGroup|PopGroupMarker", "POP_DEBUG_GROUP"),
]

FIXED_ARRAYS = {
    "Vertex": "VERTEX", "Normal": "NORMAL", "Color": "COLOR", "SecondaryColor": "SECONDARY_COLOR",
    "(Multi)?TexCoord": "TEXTURE_COORD", "FogCoord": "FOG_COORD", "Index": "INDEX",
    "EdgeFlag": "EDGE_FLAG",
}

BINDINGS = [
    Rule("ActiveTexture", "ACTIVE_TEXTURE", flags="LISTABLE", fields={"unit": "texture"}),
    Rule("ClientActiveTexture", "ACTIVE_TEXTURE", flags="CLIENT", fields={"unit": "texture"}),
    Rule("Bind(Multi)?Texture", "BIND_TEXTURE", "TEXTURE", "LISTABLE", "texture"),
    Rule("BindTextureUnit|BindTextures", "BIND_TEXTURE_UNITS", name="textures?"),
    Rule("BindImageTextures?", "BIND_UNITS", name="textures?", fields={"target": "GL_TEXTURE"}),
    Rule("BindSamplers?", "BIND_UNITS", "SAMPLER", "", "samplers?",
         fields={"target": "GL_SAMPLER"}),
    Rule("BindBuffer", "BIND_BUFFER", "BUFFER", "", "buffer"),
    Rule("BindBuffers?(Base|Range|Offset)", "BIND_INDEXED_BUFFERS", "BUFFER", "", "buffers?"),
    Rule("TransformFeedbackBuffer(Base|Range)", "BIND_INDEXED_BUFFERS", "BUFFER", "", "buffer",
         "xfb", {"target": "GL_TRANSFORM_FEEDBACK_BUFFER"}),
    Rule("BindFramebuffer", "BIND_FRAMEBUFFER", "FRAMEBUFFER", "", "framebuffer"),
    Rule("BindRenderbuffer", "BIND", "RENDERBUFFER", "", "renderbuffer"),
    Rule("BindVertexArray", "BIND", "VERTEX_ARRAY", "", "array"),
    Rule("BindProgramPipeline", "BIND", "PROGRAM_PIPELINE", "", "pipeline"),
    Rule("BindTransformFeedback", "BIND", "FEEDBACK", "", "id"),
    Rule("UseProgram(Object)?", "BIND", "PROGRAM", "LISTABLE", "program(Obj)?"),
    Rule("(Begin|End)Query(Indexed)?", "BIND", "QUERY", "LISTABLE", "id"),
    Rule("(Named)?FramebufferTexture.*", "ATTACH_IMAGE", "TEXTURE", "", "texture", "framebuffer"),
    Rule("(Named)?FramebufferRenderbuffer", "ATTACH_IMAGE", "RENDERBUFFER", "", "renderbuffer",
         "framebuffer"),
    Rule("Attach(Shader|Object)", "ATTACH_SHADER", "SHADER", "", "shader|obj",
         "program|containerObj"),
    Rule("Detach(Shader|Object)", "DETACH_SHADER", "SHADER", "", "shader|attachedObj",
         "program|containerObj"),
    Rule("UseProgramStages", "USE_STAGES", "PROGRAM", "", "program", "pipeline"),
    Rule("ActiveShaderProgram", "USE_STAGES", "PROGRAM", "", "program", "pipeline",
         {"target": "GL_ACTIVE_PROGRAM"}),
    Rule("VertexAttrib[IL]?Pointer|VertexArrayVertexAttrib[IL]?Offset", "POINTER", "BUFFER", "",
         "buffer", "vaobj"),
    *(Rule(f"{array}Pointer|VertexArray{array}Offset", "POINTER", "BUFFER", "", "buffer", "vaobj",
           {"target": f"GL_{target}_ARRAY"}) for array, target in FIXED_ARRAYS.items()),
    Rule("InterleavedArrays", "POINTER", "BUFFER", fields={"target": "GL_VERTEX_ARRAY"}),
    Rule("(VertexArray)?(Bind)?VertexBuffers?", "VERTEX_BUFFERS", "BUFFER", "", "buffers?",
         "vaobj"),
    Rule("VertexArrayElementBuffer", "VERTEX_BUFFERS", "BUFFER", "", "buffer", "vaobj",
         {"target": "GL_ELEMENT_ARRAY_BUFFER"}),
    Rule(f"{TEX}Buffer(Range)?", "TEXTURE_BUFFER", "TEXTURE", "", "buffer", "texture"),
]

MIP_PARAMETERS = ("pname == GL_TEXTURE_BASE_LEVEL || pname == GL_TEXTURE_MAX_LEVEL"
                  " || pname == GL_GENERATE_MIPMAP")

STORAGE = [
    Rule(f"(Compressed|Copy)?{TEX}Image[123]D", "TEXTURE_IMAGE", flags="LISTABLE",
         subject="texture"),
    Rule(f"{TEX}Image[23]DMultisample(Coverage)?", "TEXTURE_IMAGE", subject="texture"),
    Rule(f"{TEX}SubImage[123]D", "TEXTURE_SUB_IMAGE", flags="LISTABLE", subject="texture"),
    Rule(f"(Compressed|Copy){TEX}SubImage[123]D", "TEXTURE_SUB_IMAGE", flags="LISTABLE",
         subject="texture", fields={"width": "0", "height": "0"}),
    Rule(f"{TEX}Parameter[if]", "TEXTURE_PARAMETER", flags="LISTABLE", subject="texture",
         fields={"value": "(int32_t)param"}, only_if=MIP_PARAMETERS),
    Rule(f"{TEX}Parameter([if]|Iu?i)v", "TEXTURE_PARAMETER", flags="LISTABLE", subject="texture",
         fields={"value": "(int32_t)*param"}, only_if=MIP_PARAMETERS),
    Rule(f"Generate{TEX}?Mipmap", "GENERATE_MIPMAP", subject="texture"),
    Rule(f"{TEX}Storage(Attribs)?[123]D(Multisample)?", "STORAGE", subject="texture"),
    Rule(f"{TEX}StorageMem[123]D(Multisample)?", "STORAGE", flags="IMPORTED", subject="texture"),
    Rule("(Named)?RenderbufferStorage(Multisample(Advanced|Coverage)?)?", "STORAGE",
         "RENDERBUFFER", subject="renderbuffer"),
    Rule("(Named)?Buffer(Data|Storage)", "BUFFER_STORAGE", "BUFFER", subject="buffer",
         fields={"size": "size"}),
    Rule("(Named)?BufferStorage(Mem|External)", "BUFFER_STORAGE", "BUFFER", "IMPORTED",
         subject="buffer", fields={"size": "size"}),
    Rule("TextureView", "TEXTURE_VIEW", name="origtexture", subject="texture"),
    Rule("EGLImageTargetTexture2D", "USE_IMAGE", name="image"),
    Rule(f"EGLImageTarget{TEX}Storage", "USE_IMAGE", "TEXTURE", "IMMUTABLE", "image", "texture"),
    Rule("EGLImageTargetRenderbufferStorage", "USE_IMAGE", "RENDERBUFFER", "", "image"),
]

LEGACY = [
    Rule("GenLists", "CREATE", "LIST", "INFALLIBLE RANGE",
         fields={**RESULT, "count": "result ? range : 0"}),
    Rule("NewList", "NEW_LIST", name="list", fields={"type": "mode"}),
    Rule("EndList", "END_LIST"),
    Rule("DeleteLists", "DELETE_RANGE", "LIST", "", "list", fields={"count": "range"}),
    Rule("ListBase", "LIST_BASE", "LIST", "LISTABLE INFALLIBLE", "base"),
    Rule("CallList", "CALL_LISTS", "LIST", "LISTABLE INFALLIBLE", "list"),
    Rule("CallLists", "CALL_LISTS", "LIST", "LISTABLE INFALLIBLE", fields={"data": "lists"}),
    Rule("PushAttrib", "PUSH_ATTRIB", flags="LISTABLE", fields={"type": "mask"}),
    Rule("PopAttrib", "POP_ATTRIB", flags="LISTABLE"),
    Rule("PushClientAttrib", "PUSH_ATTRIB", flags="CLIENT", fields={"type": "mask"}),
    Rule("PopClientAttrib", "POP_ATTRIB", flags="CLIENT"),
    Rule("Begin", "BEGIN", flags="LISTABLE INFALLIBLE",
         only_if="mode <= GL_PATCHES && !route->foreign"),
    Rule("End", "END", flags="LISTABLE INFALLIBLE"),
]

RULES = LIFETIMES + LABELS + BINDINGS + STORAGE + LEGACY
