"""Other people's measurements, read in place."""

import json
import os

import numpy as np
import pytest

from tests.support.programs import SHARED, run

DISPLAYS = SHARED / "displays"
pytestmark = pytest.mark.skipif(
    not SHARED.exists() and not os.environ.get("CI"), reason="../shared is absent"
)


@pytest.mark.parametrize(
    "name",
    [
        "oh_prototype_primaries15",
        "stlab_oxford10_primaries",
        "onelight56_primaries",
        "propixx3_primaries",
    ],
)
def test_each_is_read_exactly_and_runs_a_session(name, tmp_path):
    path = DISPLAYS / f"{name}.csv"
    display = json.loads(run("conescope", "display", "show", path, "--json").stdout)
    columns = [display["wavelengthsNm"], *(c["spectrum"] for c in display["channels"])]
    ours = np.column_stack([*columns, display["blackSpectrum"]] if "onelight" in name else columns)
    assert np.array_equal(ours, np.loadtxt(path, delimiter=",", skiprows=1))
    output = run("conescope", "demo", "--display", path, "--trials", "100", cwd=tmp_path).stdout
    uncertainty = float(output.split("Uncertainty of the fundamentals: ")[1].split()[0])
    assert ("FEW_CHANNELS" in output) if "propixx" in name else (uncertainty < 0.2)


def test_the_raw_file_has_its_black_taken_off_and_its_dead_channel_found(server):
    report = server.client().read_display(DISPLAYS / "oh_prototype_raw.csv")
    assert report["deadChannels"] == [9]
    clean = np.loadtxt(DISPLAYS / "oh_prototype_primaries15.csv", delimiter=",", skiprows=1)
    np.testing.assert_allclose(
        np.maximum(report["display"]["channels"][15]["spectrum"], 0), clean[:, 15], atol=1e-7
    )


def test_measured_mixtures_are_predicted_to_a_few_percent(server):
    server.cli(
        "study",
        "create",
        "--id",
        "a",
        "--display",
        DISPLAYS / "oh_prototype_raw.csv",
        "--field-size",
        "2",
    )
    flags = [
        "--settings",
        DISPLAYS / "oh_prototype_mixture_settings.csv",
        "--settings-min",
        "10",
        "--settings-max",
        "252",
        "--json",
    ]
    check = json.loads(
        server.cli("study", "check", "a", DISPLAYS / "oh_prototype_mixtures.csv", *flags).stdout
    )
    assert 0.02 < np.median(check["relativeErrors"]) < 0.05
    assert 0.01 < check["suggestedUncertainty"]["channelGainSd"] < 0.06


def test_a_measured_response_curve_is_inverted(server):
    flags = [
        "--response",
        DISPLAYS / "stlab_oxford10_gamma.csv",
        "--bit-depth",
        "12",
        "--field-size",
        "10",
    ]
    server.cli(
        "study",
        "create",
        "--id",
        "a",
        "--display",
        DISPLAYS / "stlab_oxford10_primaries.csv",
        *flags,
    )
    trial = next(iter(server.client().study("a").create_session("p", 30)))
    table = np.loadtxt(DISPLAYS / "stlab_oxford10_gamma.csv", delimiter=",", skiprows=1)
    for k, level in enumerate(trial.background_levels):
        curve = table[table[:, 0] == k + 1]
        assert np.interp(level, curve[:, 1], curve[:, 2]) == pytest.approx(
            trial.background[k], abs=0.015
        )
