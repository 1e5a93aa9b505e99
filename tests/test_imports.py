"""Outside the IR itself, no files import each other in a circle, not even for their types."""

from graphlib import TopologicalSorter

import grimp


def test_there_is_no_circle_outside_ir():
    graph = grimp.build_graph("irtool", cache_dir=None)
    modules = [name for name in graph.modules if not name.startswith("irtool.ir.")]
    imports = {name: graph.find_modules_directly_imported_by(name) for name in modules}
    order = list(TopologicalSorter(imports).static_order())  # It names the circle if there is one.
    assert order.index("irtool.ir.core") < order.index("irtool.driver.job")
