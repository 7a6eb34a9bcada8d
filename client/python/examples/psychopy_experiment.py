"""A session on an RGB monitor with PsychoPy: psychopy_experiment.py SESSION_NAME.

The study must list its channels as red, green and blue, with their response curves and a bit depth
of 8. Leave PsychoPy's own gamma correction off, since the settings have been through the curves.
"""

import sys

import conescope
from psychopy import core, event, visual

session = conescope.Client().session(sys.argv[1])
window = visual.Window(fullscr=True, monitor="booth", units="deg", colorSpace="rgb255")
places = [(-2.6, -1.5), (0, 3), (2.6, -1.5)]
patches = [
    visual.Circle(window, radius=1, pos=place, lineColor=None, colorSpace="rgb255")
    for place in places
]

for trial in session:
    window.color = trial.background_levels
    window.flip()  # The colour of a window changes only on the flip after this.
    window.flip()
    core.wait(0.5)
    for patch, levels in zip(patches, trial.patch_levels):
        patch.fillColor = levels
        patch.draw()
    event.clearEvents()
    window.flip()
    clock = core.Clock()
    core.wait(0.5)
    window.flip()
    keys = event.waitKeys(5, ["1", "2", "3", "escape"], timeStamped=clock, clearEvents=False)
    if not keys:
        trial.discard("timeout")
    elif keys[0][0] == "escape":
        trial.discard("spoilt", "interrupted")
        session.pause()
        break
    else:
        trial.respond(int(keys[0][0]), response_time_ms=1000 * keys[0][1])

window.close()
print(session.estimate())
