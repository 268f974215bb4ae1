import threading
from functools import partial

from mlir_lsp.server.scheduler import FEW, Job, Lane, Scheduler

PATIENCE = 60


def test_an_urgent_job_goes_first_but_a_stream_of_them_starves_nobody():
    scheduler, done, order = Scheduler(), threading.Event(), []
    busy, waiting = Lane(), Lane()
    with scheduler.turn():
        scheduler.submit(waiting, Job(partial(order.append, "waiting")))
        for number in range(2 * FEW):
            scheduler.submit(busy, Job(partial(order.append, number), is_urgent=True))
        scheduler.submit(busy, Job(done.set))
    assert done.wait(PATIENCE)
    assert order == [*range(FEW), "waiting", *range(FEW, 2 * FEW)]


def test_only_a_few_heavy_jobs_are_under_way_and_others_pass_them():
    scheduler, release, threads = Scheduler(), threading.Event(), set()
    begun, ended = threading.Semaphore(0), threading.Semaphore(0)

    def heavy():
        threads.add(threading.current_thread())
        begun.release()
        while not release.wait(0.005):
            scheduler.give_way()
        ended.release()

    for _ in range(50):
        scheduler.submit(Lane(), Job(heavy, is_heavy=True))
    assert all(begun.acquire(timeout=PATIENCE) for _ in range(FEW))
    scheduler.submit(Lane(), Job(release.set))
    assert all(ended.acquire(timeout=PATIENCE) for _ in range(50))
    assert len(threads) <= FEW + 1
