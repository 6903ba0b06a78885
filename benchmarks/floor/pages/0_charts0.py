from benchmarks.floor.minimal import minimal_page

minimal_page(charts=0)
