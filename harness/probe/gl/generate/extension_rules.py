"""The objects that only extensions have. Each family has names of its own, and counts as a kind."""
from dataclasses import replace

from gl_rules import RESULT, Rule

UNSHARED = 0x80  # SPACE_UNSHARED in ledger/gl/call.h.
RANGE = {"count": "range"}
TEXT = {"name": "name_of_text(name, namelen)"}


def make(pattern: str, names: str) -> Rule:
    return Rule(pattern, "CREATE", name=names)


def make_one(pattern: str) -> Rule:
    return Rule(pattern, "CREATE", fields=RESULT)


def make_range(pattern: str) -> Rule:
    return Rule(pattern, "CREATE", flags="RANGE", fields={**RESULT, "count": "result ? range : 0"})


def use(pattern: str, name: str, count: str = "1") -> Rule:
    return Rule(pattern, "OBTAIN", flags="RANGE", name=name, fields={"count": count})


def delete(pattern: str, names: str) -> Rule:
    return Rule(pattern, "DELETE", name=names)


# The kind, whether contexts share them, and their rules.
FAMILIES: list[tuple[str, bool, list[Rule]]] = [
    ("PROGRAM", True, [
        make("GenPrograms", "programs"), delete("DeletePrograms", "programs"),
        use("BindProgram|LoadProgram|NamedProgram(String|LocalParameter.*)", "program|id")]),
    ("PROGRAM", True, [
        make_range("GenFragmentShaders"), use("BindFragmentShader", "id"),
        delete("DeleteFragmentShader", "id")]),
    ("PROGRAM", True, [
        make_range("GenVertexShaders"), use("BindVertexShader", "id"),
        delete("DeleteVertexShader", "id")]),
    ("BUFFER", True, [make_one("NewObjectBuffer"), delete("FreeObjectBuffer", "buffer")]),
    ("MEMORY", True, [
        make("CreateMemoryObjects", "memoryObjects"),
        delete("DeleteMemoryObjects", "memoryObjects")]),
    ("SYNC", True, [
        make("(Gen|Create)Semaphores", "semaphores"), make_one("CreateProgressFence"),
        delete("DeleteSemaphores", "semaphores")]),
    ("SYNC", False, [
        make("GenFences", "fences"), use("SetFence", "fence"), delete("DeleteFences", "fences")]),
    ("QUERY", False, [
        make("GenOcclusionQueries", "ids"), use("BeginOcclusionQuery", "id"),
        delete("DeleteOcclusionQueries", "ids")]),
    ("QUERY", False, [
        make("GenPerfMonitors", "monitors"), delete("DeletePerfMonitors", "monitors")]),
    ("QUERY", False, [
        make("CreatePerfQuery", "queryHandle"), delete("DeletePerfQuery", "queryHandle")]),
    ("EXTENSION", True, [
        make_range("GenPaths"), use("Path(Commands|String)", "path"),
        use("(Copy|Transform)Path|(Weight|Interpolate)Paths", "resultPath"),
        use("PathGlyph(s|Range)|Path(Memory)?GlyphIndexArray", "firstPathName", "numGlyphs"),
        Rule("PathGlyphIndexRange", "CREATE", flags="RANGE",
             fields={"name": "baseAndCount[0]", "count": "(int32_t)baseAndCount[1]"}),
        Rule("DeletePaths", "DELETE_RANGE", name="path", fields=RANGE)]),
    ("EXTENSION", True, [
        Rule("NamedString", "OBTAIN", fields=TEXT),
        Rule("DeleteNamedString", "DELETE", fields=TEXT)]),
    ("EXTENSION", False, [
        make("CreateCommandLists", "lists"), delete("DeleteCommandLists", "lists")]),
    ("EXTENSION", False, [make("CreateStates", "states"), delete("DeleteStates", "states")]),
    ("EXTENSION", False, [
        make_range("GenAsyncMarkers"),
        Rule("DeleteAsyncMarkers", "DELETE_RANGE", name="marker", fields=RANGE)]),
    ("EXTENSION", False, [
        Rule("GenQueryResourceTag", "CREATE", fields={"names": "(const uint32_t *)tagIds"}),
        Rule("DeleteQueryResourceTag", "DELETE", fields={"names": "(const uint32_t *)tagIds"})]),
    ("SURFACE", False, [
        make_one("VDPAURegister.*"), delete("VDPAUUnregisterSurface", "surface")]),
]

RULES = [replace(rule, kind=kind, space=number if is_shared else number | UNSHARED)
         for number, (kind, is_shared, rules) in enumerate(FAMILIES, 1) for rule in rules]
