"""Sessions run while their server is killed again and again."""

import random
import time
from concurrent.futures import ThreadPoolExecutor
from threading import Event

from tests.support.programs import answer, run_trials


def kill_under_load(server, kills, booths=3, trials=30):
    """Checks that nothing was lost, doubled or changed, and returns the number of answers."""
    client = server.client()
    study = client.create_study("led16", 2, trial_count=trials)
    enough = Event()

    def booth(number):
        done = []
        while not enough.is_set():
            session = study.create_session("p", 30, seed=number)
            acknowledged = []
            for trial in session:
                trial.respond(answer(trial))
                acknowledged.append((trial.number, answer(trial)))
            done.append((session, acknowledged))
        return done

    moments = random.Random(kills)
    with ThreadPoolExecutor(booths) as pool:
        futures = [pool.submit(booth, number) for number in range(booths)]
        try:
            for _ in range(kills):
                time.sleep(moments.uniform(0.02, 0.3))
                server.kill()
                server.start()
        finally:
            enough.set()
        results = [future.result() for future in futures]

    assert len(study.sessions()) == sum(map(len, results))
    for number, done in enumerate(results):
        undisturbed = study.create_session("p", 30, seed=number)
        run_trials(undisturbed)
        expected = undisturbed.estimate().data
        for session, acknowledged in done:
            assert [(t["number"], t["chosenPosition"]) for t in session.trials()] == acknowledged
            assert len(acknowledged) == trials
            assert session.estimate().data == expected
    return trials * sum(map(len, results))
