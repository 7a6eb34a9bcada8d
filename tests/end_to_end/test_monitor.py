"""The monitor and the reports, in a real browser."""

import subprocess

import pytest

from tests.support.programs import ROOT, Server, run, run_trials, write_rgb_monitor

BROWSER = ["node", ROOT / "tests/end_to_end/browser.js"]


def test_an_operator_runs_a_session_through_a_restart(tmp_path):
    token = run(
        "conescope-server", "token", "create", "--data-dir", tmp_path / "data", "--role", "admin"
    ).stdout.strip()
    with Server(tmp_path / "data", "--require-tokens") as server:
        command = [*BROWSER, "operator", server.url, token, write_rgb_monitor(tmp_path / "rgb.csv")]
        with subprocess.Popen(
            command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True
        ) as browser:
            for line in browser.stdout:
                action, *arguments = line.split()
                if action == "answer":
                    session = server.client(token=token).session(*arguments)
                    run_trials(session, 5)
                else:
                    getattr(server, action)()
                print("done", file=browser.stdin, flush=True)
        assert browser.returncode == 0
        assert session.info()["finishReason"] == "FINISH_REASON_OPERATOR"


def test_a_studys_report_stands_alone_and_keeps_text_as_text(server, session, tmp_path):
    hostile = "</script><script>throw 1</script>"
    run_trials(session)
    server.client().study("a").create_session(hostile, 50)
    server.cli("report", "a", "--out", tmp_path / "report.html")
    run(*BROWSER, "report", tmp_path / "report.html", 24, hostile)


@pytest.mark.parametrize(("experiment", "figures"), [(1, 8), (2, 15), (3, 9)])
def test_the_papers_figures_are_drawn(tmp_path, experiment, figures):
    run(
        "conescope",
        "simulate",
        "--experiment",
        experiment,
        "--observers",
        3,
        "--trials",
        200,
        "--out",
        tmp_path,
    )
    run(*BROWSER, "report", tmp_path / "report.html", figures, f"Figure {experiment + 2}")
