"""Where work is done: in a pool of processes on this machine, or on a Dask cluster."""
