import tracemalloc


def bytes_kept(work):
    """How much of what `work` allocates is still held when it returns."""
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[0]
    finally:
        tracemalloc.stop()
