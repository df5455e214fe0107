"""Limits, stopping and progress reports; job.pxd describes the fields."""

from libc.math cimport INFINITY
from libc.stdint cimport UINT64_MAX, uint64_t

from cython_core.base cimport atomic_load, atomic_store, fetch_add, load_flag, mix, now

cdef enum:
    WORK_PER_POLL = 4000
    SECONDS_PER_REPORT = 1


cdef class Job:
    def __init__(
        self, bytearray stop_flag not None, *, int threads=1, int multipv=1, int max_depth=0, uint64_t max_nodes=0,
        uint64_t seed=1, double soft_time=INFINITY, double hard_time=INFINITY, double spent=0.0, moves=(),
    ):
        self.stop_flag = stop_flag
        self.stopped = stop_flag
        self.threads = threads
        self.multipv = multipv
        self.max_depth = max_depth
        self.max_nodes = max_nodes
        self.seed = seed
        self.soft_time = soft_time
        self.hard_time = hard_time
        self.moves = list(moves)
        self.started = now() - spent
        self.next_report = self.started + <double>SECONDS_PER_REPORT

    @property
    def seconds(self):
        return now() - self.started

    @property
    def interrupted(self):
        return load_flag(self.stopped) or self.seconds >= self.hard_time

    def finish(self):
        atomic_store(&self.finished, 1)


cdef void open_meter(Meter* meter, Job job, int thread) noexcept:
    meter.job = <void*>job
    meter.credit = WORK_PER_POLL
    meter.nodes = meter.reported = 0
    meter.poll_at = job.max_nodes if job.max_nodes else UINT64_MAX
    meter.rng = mix(mix(job.seed) + thread)
    meter.thread = thread
    meter.out = False


cdef void close_meter(Meter* meter) noexcept nogil:
    fetch_add(&(<Job>meter.job).nodes, meter.nodes - meter.reported)
    meter.reported = meter.nodes


cdef bint poll(Meter* meter) noexcept nogil:
    if meter.out:
        return True
    cdef double time = now()
    cdef uint64_t max_nodes = (<Job>meter.job).max_nodes
    close_meter(meter)
    meter.out = (
        load_flag((<Job>meter.job).stopped)
        or atomic_load(&(<Job>meter.job).finished) != 0
        or time - (<Job>meter.job).started >= (<Job>meter.job).hard_time
        or 0 < max_nodes <= atomic_load(&(<Job>meter.job).nodes)
    )
    meter.credit = -1 if meter.out else WORK_PER_POLL
    if not meter.out and meter.thread == 0 and time >= (<Job>meter.job).next_report:
        announce(meter)
    return meter.out


cdef void announce(Meter* meter) noexcept nogil:
    if meter.thread != 0:
        return
    close_meter(meter)
    (<Job>meter.job).next_report = now() + <double>SECONDS_PER_REPORT
    with gil:
        if (<Job>meter.job).report is not None:
            (<Job>meter.job).report()


cdef void finish(Meter* meter) noexcept nogil:
    atomic_store(&(<Job>meter.job).finished, 1)
    meter.out = True
    meter.credit = -1


cdef double elapsed(Meter* meter) noexcept nogil:
    return now() - (<Job>meter.job).started
