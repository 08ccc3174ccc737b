"""No call in Khronos's registries makes or ends an object unseen."""
import json
import re
import subprocess
from pathlib import Path
from xml.etree import ElementTree

LIFETIME = re.compile(r"(gl|glX|egl)(Gen(?!erate)|Create|New|Delete|Destroy|Free|Import|Bind"
                      r"|VDPAU(Unr|R)egister)")
EXEMPT = {
    "They fill in an object that another call made": r"glImport(Memory|Semaphore).*",
    "They bind something that is no object": r"glBind(Attrib|FragData)Location.*|eglBindAPI"
                                             r"|glBind.*ParameterEXT|eglBindWaylandDisplayWL"
                                             r"|glXBind(Channel|Hyperpipe|SwapBarrier|Video).*",
    "They take only an object that exists": r"glBind(ShadingRateImage|VideoCapture.*)NV"
                                            r"|glXBindTexImageEXT",
    "A symbol ends with its shader": r"glGenSymbolsEXT",
    "The result is another API's": r"eglCreate(NativeClientBufferANDROID|WaylandBufferFromImageWL)",
    "Only IRIX had them": r"glX(Create|Destroy)(GLXVideoSource|HyperpipeConfig)SGIX",
    "Its kind is an argument, and only AMD's closed driver has it": r"gl(Gen|Delete)NamesAMD",
}


def registered_calls(build):
    options = json.loads((build / "meson-info/intro-buildoptions.json").read_text())
    gl_xml = next(Path(option["value"]) for option in options if option["name"] == "gl_registry")
    for registry in gl_xml, gl_xml.with_name("glx.xml"):
        yield from (name.text for name in ElementTree.parse(registry).iterfind(".//proto/name"))
    # Debian has EGL's registry only as headers.
    headers = subprocess.check_output(
        ["cc", "-E", "-DEGL_EGLEXT_PROTOTYPES", "-"], text=True,
        input="#include <EGL/egl.h>\n#include <EGL/eglext.h>\n")
    yield from re.findall(r"\b(egl[A-Z]\w+) ?\(", headers)


def test_every_call_that_makes_binds_or_ends_an_object_has_a_rule(build):
    calls = {name for name in registered_calls(build) if LIFETIME.match(name)}
    assert {"glGenFencesNV", "glXCreatePbuffer", "eglCreateStreamKHR"} <= calls
    exports = subprocess.check_output(["nm", "-D", "--defined-only", build / "libplateau-probe.so"],
                                      text=True).split()
    without_rule = calls - set(exports)
    for reason, pattern in EXEMPT.items():
        exempt = {name for name in without_rule if re.fullmatch(pattern, name)}
        assert exempt, reason
        without_rule -= exempt
    assert without_rule == set()
