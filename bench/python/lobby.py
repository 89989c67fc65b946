"""The simulated lobby, as columns."""

from typing import Any

import numpy as np

from stemdb import Channel

SIZE = np.array([384, 288])
CHANNELS = [
    Channel("person"),
    Channel("activity"),
    Channel("position", "vector", 2, scale=SIZE.tolist()),
    Channel("landmark"),
]
VISITS, SECONDS = 1000, 30
PEOPLE = np.array([f"p{n}" for n in range(2000)], object)
LANDMARKS = np.array([f"zone{n}" for n in range(9)], object)
ACTIVITIES = np.array(
    ["walking", "waiting", "browsing", "meeting", "sitting", "running", "dropping", "fighting"],
    object,
)
SHARES = [0.40, 0.20, 0.15, 0.10, 0.08, 0.04, 0.02, 0.01]


def lobby_day(day: int) -> dict[str, Any]:
    """By the rules of bench/events/lobby.cc, with other random numbers."""
    random = np.random.default_rng(day)
    starts = day * 86_400 + random.integers(86_400 - SECONDS, size=VISITS)
    place = random.random((VISITS, 2)) * (SIZE - 1)
    pace = random.uniform(-6, 6, (VISITS, 2))
    activity = random.choice(8, VISITS, p=SHARES)
    places, activities = [], []
    for _ in range(SECONDS):
        places.append(place.round())
        activities.append(activity)
        pace += random.uniform(-1, 1, pace.shape)
        pace[(place + pace < 0) | (place + pace > SIZE - 1)] *= -1
        place = place + pace
        changes = random.random(VISITS) < 0.03
        activity = np.where(changes, random.choice(8, VISITS, p=SHARES), activity)
    seconds = (np.arange(SECONDS)[:, None] + starts).ravel()
    order = seconds.argsort(kind="stable")
    position = np.concatenate(places)[order]
    return {
        "time": np.datetime64("2017-01-01T00:00:00") + seconds[order],
        "person": np.tile(random.choice(PEOPLE, VISITS), SECONDS)[order],
        "activity": ACTIVITIES[np.concatenate(activities)[order]],
        "position": position,
        "landmark": LANDMARKS[(position * 3 // SIZE).astype(int) @ [1, 3]],
    }
