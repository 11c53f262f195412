"""Does what slangc does, with the compiler's library that SlangPy ships. It exits with 77 where there is none."""

import ctypes
import importlib.util
import sys
from pathlib import Path


def find_library() -> ctypes.CDLL:
    package = importlib.util.find_spec("slangpy")
    for folder in (package and package.submodule_search_locations) or []:
        for pattern in ["libslang-compiler.so*", "libslang.so*"]:
            for path in sorted(Path(folder).glob(pattern)):
                return ctypes.CDLL(str(path))
    sys.exit(77)


def main() -> int:
    slang = find_library()
    slang.spCreateSession.restype = slang.spCreateCompileRequest.restype = ctypes.c_void_p
    slang.spGetDiagnosticOutput.restype = ctypes.c_char_p
    request = ctypes.c_void_p(slang.spCreateCompileRequest(ctypes.c_void_p(slang.spCreateSession(None))))
    # It makes the request write its output file. The library exports it only under its name in C++.
    slang["_Z28spSetCommandLineCompilerModePN5slang15ICompileRequestE"](request)
    arguments = (ctypes.c_char_p * (len(sys.argv) - 1))(*(word.encode() for word in sys.argv[1:]))
    failed = slang.spProcessCommandLineArguments(request, arguments, len(arguments)) < 0 or slang.spCompile(request) < 0
    sys.stderr.buffer.write(slang.spGetDiagnosticOutput(request) or b"")
    return int(failed)


sys.exit(main())
