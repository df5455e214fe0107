"""GTP's time control: main time, and then periods in each of which a number of stones must be played."""

from typing import NamedTuple

from engine.limits import Limits


class Time(NamedTuple):
    seconds: float
    stones: int
    """To play in that time; 0 in main time."""


class GtpClocks:
    """We keep them ourselves, since not every controller sends `time_left`: `gogui-twogtp` never does."""

    def __init__(self, main: float = 0, period: float = 1, stones: int = 0) -> None:
        """The arguments of `time_settings`, where a period without stones means no limit."""
        self._main = None if period and not stones else Time(main, 0)
        self._period = Time(period, stones) if period and stones else None
        self.reset()

    def reset(self) -> None:
        self.left: list[Time | None] = [self._main, self._main]

    def apply(self, limits: Limits, team: int) -> Limits:
        """The limits with the team's clock, unless they have one."""
        time = self._time(team)
        if time is None or limits.clock is not None:
            return limits
        if time.stones:
            return limits._replace(clock=1000 * time.seconds, movestogo=time.stones)
        spare = self._period.seconds / self._period.stones if self._period else 0  # what running out would leave a move
        return limits._replace(clock=1000 * (time.seconds + spare), increment=1000 * spare)

    def charge(self, team: int, seconds: float) -> None:
        time = self._time(team)
        if time is None:
            return
        if not time.stones and self._period and seconds > time.seconds:
            time, seconds = self._period, seconds - time.seconds
        if time.stones == 1:
            self.left[team] = self._period
        else:
            self.left[team] = Time(max(time.seconds - seconds, 0), max(time.stones - 1, 0))

    def _time(self, team: int) -> Time | None:
        time = self.left[team]
        return self._period if self._period and time == Time(0, 0) else time
