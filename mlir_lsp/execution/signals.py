"""Makes the child report its call stack on a fatal signal. The handler is native: Python may be unable to run then."""

import ctypes
import faulthandler
import os
import signal
import sys

from mlir_lsp.execution.translation.spelling import quoted

HANDLER = "mlir_lsp.on_signal"
_FRAMES = 48
_LONGEST_REPORT = 2048


def can_report() -> bool:
    return sys.platform != "win32" and hasattr(ctypes.CDLL(None), "backtrace")


def handler_text(marker: str) -> str:
    """Returns LLVM IR that reports to stderr, and lets the signal end the process. `marker` starts with a NUL."""
    pattern = f'%c{marker[1:]}{{"frames": [{", ".join(["%lu"] * _FRAMES)}]}}\n\0'.encode()
    loads = "\n".join(f"%frame{n} = load i64, ptr getelementptr (i64, ptr @frames, i64 {n})" for n in range(_FRAMES))
    frames = ", ".join(f"i64 %frame{n}" for n in range(_FRAMES))
    return f"""
@frames = private global [{_FRAMES} x i64] zeroinitializer
@report = private global [{_LONGEST_REPORT} x i8] zeroinitializer
@pattern = private constant [{len(pattern)} x i8] c{quoted(pattern)}
declare i32 @backtrace(ptr, i32)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i64 @write(i32, ptr, i64)
declare ptr @signal(i32, ptr)
declare i32 @raise(i32)
define void @{HANDLER}(i32 %signal) uwtable {{
  call i32 @backtrace(ptr @frames, i32 {_FRAMES})
  {loads}
  %length = call i32 (ptr, i64, ptr, ...) @snprintf(ptr @report, i64 {_LONGEST_REPORT}, ptr @pattern, i32 0, {frames})
  %size = zext i32 %length to i64
  call i64 @write(i32 2, ptr @report, i64 %size)
  call ptr @signal(i32 %signal, ptr null)
  call i32 @raise(i32 %signal)
  ret void
}}"""


def install(handler: int) -> None:
    """Installs the handler. Call it on the thread that will run the program."""
    libc = ctypes.CDLL(None)
    # The first call loads the unwinder and allocates, which a handler must not.
    libc.backtrace((ctypes.c_void_p * _FRAMES)(), _FRAMES)
    faulthandler.disable()
    for number in (signal.SIGSEGV, signal.SIGBUS, signal.SIGFPE, signal.SIGILL, signal.SIGABRT, signal.SIGTRAP):
        libc.signal(number, ctypes.c_void_p(handler))
    # Python's handler has a stack of its own, which a stack overflow needs, and it calls ours from there.
    faulthandler.enable(os.open(os.devnull, os.O_WRONLY), all_threads=False)
