"""Other tools' Python interfaces, so that their scripts run with only the import line changed.

- `from vkreel.compat import renderdoc`: RenderDoc's launching, global hook and target control.
- `from vkreel.compat import renderdoc_parser`: the 42 functions of `renderdoc_parser`.
- `from vkreel.compat import gpa as GPA`: Intel GPA Framework's module.
"""
