import threading
import time
from concurrent.futures import ThreadPoolExecutor

from facecore.photos.detection import detector
from facecore.threads import Pool


def test_the_folder_is_honoured_at_each_call(request):
    assert detector().name == "built-in"
    request.getfixturevalue("yunet")
    assert detector().name == "YuNet"
    assert detector() is detector()


def test_a_pool_lends_few_objects_to_one_thread_each():
    pool = Pool(threading.Lock, size=2)

    def use(_):
        with pool.borrowed() as lock:
            assert lock.acquire(blocking=False)
            time.sleep(0.001)
            lock.release()
            return lock

    with ThreadPoolExecutor(30) as threads:
        assert len(set(threads.map(use, range(90)))) <= 2
